// What follows from the cases of a run or of merged shards: summaries, and the verdict.
#pragma once

#include "records/run_results.h"

// Counts the statuses, and fills in each summary that the run has.
void results_conclude(RunResults *results);

// Why the run as a whole fails although no case need have, or NULL. The text belongs to `results`
// or is static.
const char *results_get_problem(const RunResults *results);

ExitStatus results_get_exit_status(const RunResults *results);
