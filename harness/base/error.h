// Errors travel as GError. Each message is whole: it names the file and the cause.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,    // a test failed
    EXIT_BAD_INPUT = 2, // the call, an input file or the environment is wrong
} ExitStatus;

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Sets the error and is false, for `return FAIL(error, "...")`.
#define FAIL(...) (error_set(__VA_ARGS__), false)

// Fails with "PATH: " and the text of errno.
#define FAIL_ERRNO(error, path) FAIL(error, "%s: %s", path, g_strerror(errno))

// Prints "glassay: MESSAGE" to standard error.
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
