// The process tree of an application, and what it prints.
#pragma once

#include <sys/types.h>

#include "workload/application/invocation.h"

typedef struct Process Process;

// Starts the program under a supervisor (base/supervisor.h), with `user_directory` open as
// PRELOAD_USER_DIRECTORY_FD.
Process *process_start(const Invocation *invocation, char *const *environment,
                       const char *user_directory, GError **error);

// Kills every process of the tree.
void process_free(Process *process);

enum { PROCESS_EXITED = -1, PROCESS_TIMED_OUT = -2 };

// Collects output until one of `fds` is readable, and returns its index, or else one of the values
// above. `deadline_ms` is a time of clock_ms(), or 0 for none.
int process_wait(Process *process, const int *fds, guint fd_count, double deadline_ms);

// The wait status, after PROCESS_EXITED.
int process_get_status(const Process *process);

// The end of its standard output and error so far.
const char *process_read_output(Process *process);
