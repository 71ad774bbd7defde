// Finds the dependencies of the compiler driver and the linker.
#pragma once

#include <time.h>

#include "suite/compiler.h"
#include "suite/dependencies.h"

// Adds the programs that run, the files that their arguments name and the environment variables
// that they read. `commands` is the output of `cc -###`. Appends the directories that -l searches
// to `library_directories`.
void scan_toolchain(Dependencies *dependencies, const Compiler *compiler, const char *commands,
                    GPtrArray *library_directories);

// Adds the files in `rules`, from the linker's --dependency-file, and the paths at which a new
// library would shadow one. Skips the files in `build_directory`. A file that changed after
// `start_time` marks `dependencies` as incomplete.
void scan_linker_inputs(Dependencies *dependencies, const char *rules,
                        const GPtrArray *library_directories, const char *build_directory,
                        struct timespec start_time);
