// summary.md: a run in a few lines, for a CI job's page or a comment on a change.
#pragma once

#include "records/run_results.h"

// The caller frees the text.
char *markdown_format(const RunResults *results);
