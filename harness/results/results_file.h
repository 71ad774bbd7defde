// The text of results.json, and reading it back.
#pragma once

#include "records/run_results.h"

typedef enum {
    RESULTS_WHOLE,
    RESULTS_FOR_PAGE, // without what report.html does not show: digests, inputs and raw samples
} ResultsDetail;

// With a line for each case. The caller frees the text.
char *results_format(const RunResults *results, ResultsDetail detail);

// Reads DIRECTORY/results.json.
RunResults *results_read(const char *directory, GError **error);
