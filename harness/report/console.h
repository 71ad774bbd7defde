// A run on the console: progress and colour on a terminal, and a plain line a case in a log.
#pragma once

#include <stdio.h>

#include "records/run_results.h"

typedef struct Console Console;

// `output_directory` is as the user named it, for the paths of images.
Console *console_new(FILE *stream, const char *output_directory);
void console_free(Console *console);

// Adds to the total that progress counts towards.
void console_expect_cases(Console *console, guint count);

void console_print_driver(Console *console, const DriverInfo *driver);
void console_print_case(Console *console, const CaseResult *result);
void console_print_summary(Console *console, const RunResults *results);

// Prints a line with its control characters escaped.
void console_print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

// What `--json` prints.
void console_print_json(const Type *type, const void *record);
void console_print_results_json(const RunResults *results);

// "3 pass, 1 fail", or "" for a run without cases. The caller frees the text.
char *console_format_status_counts(const RunResults *results);
