// Finds the preprocessor's dependencies: the files that it read, and every path at which a new
// file would change how an #include or __has_include resolves.
#pragma once

#include "suite/dependencies.h"

// `rules` and `log` are the standard output and error of `cc -M -MT : -v`.
void scan_includes(Dependencies *dependencies, const char *rules, const char *log);

// Marks `dependencies` as incomplete if source `text` reads the clock, has the assembler read a
// file, or tests for a header whose name is a macro.
void scan_untracked_inputs(Dependencies *dependencies, const char *text);
