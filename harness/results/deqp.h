// deqp-runner's CSV: lines of NAME,STATUS or NAME,STATUS,SECONDS, with no header and no quoting.
// A byte that would end the name, or make a comment or a spreadsheet's formula of it, is \xHH.
#pragma once

#include "records/run_results.h"

// The text of results.csv, and of failures.csv. The caller frees it.
char *deqp_format_results(const RunResults *results);
char *deqp_format_failures(const RunResults *results);

typedef struct {
    KnownFailure failure; // KNOWN_FAILURE_NONE for a status such as Pass or Skip
    double ms;            // 0 if the line has no duration
} DeqpLine;

// A table from name to DeqpLine. Errors give the file and the line.
GHashTable *deqp_read(const char *path, GError **error);

// Calls `parse_line` for each trimmed line that is neither empty nor a comment.
bool deqp_read_lines(const char *path,
                     bool (*parse_line)(void *data, const char *line, GError **error), void *data,
                     GError **error);
