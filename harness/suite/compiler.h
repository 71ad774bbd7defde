// The command that compiles one technique's plugin.
#pragma once

#include "base/error.h"

typedef struct {
    const char *directory;    // the working directory of the command
    GPtrArray *arguments;     // $CC, the flags and the sources
    guint program_word_count; // the number of leading `arguments` that come from $CC
} Compiler;

// `tree` holds glassay's include directory. The first source is technique.c.
bool compiler_init(Compiler *compiler, const char *directory, const char *tree, GError **error);
void compiler_add_source(Compiler *compiler, const char *path);
void compiler_clear(Compiler *compiler);

// Runs the command with `extra_arguments` appended, in the C locale and with `temporary_directory`
// as $TMPDIR. Returns its standard output, and its standard error in `log` unless that is NULL.
char *compiler_run(const Compiler *compiler, const char *const *extra_arguments,
                   const char *temporary_directory, char **log, GError **error);
