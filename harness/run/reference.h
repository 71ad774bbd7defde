// Images that a baseline draws, for a run to be compared with in place of goldens.
#pragma once

#include "records/run_results.h"
#include "run/comparison.h"

// Draws the cases of `baseline` with these indexes into the run's output directory, and sets
// results->baseline_driver. Returns a table from a case's name to its ReferenceReply.
GHashTable *reference_draw(const ComparisonSide *baseline, const GArray *indexes,
                           const Options *options, RunResults *results, GError **error);
