// The files that a launch depends on, as they were before it started.
#pragma once

#include "workload/application/invocation.h"

typedef struct InputFiles InputFiles;

// Takes the digests of the program or the trace, and of each file that an argument names.
InputFiles *input_files_new(const Invocation *invocation, const char *suite_root);
void input_files_free(InputFiles *files);

// Adds them to `inputs`, as in base/inputs.h. An argument's file that has been written since is an
// output of the program, and is omitted.
void input_files_list(const InputFiles *files, StringMap *inputs);
