// What the cases of a `validate` run say about each GL feature.
#pragma once

#include "records/run_results.h"

// Fills in results->validation from the features that each case uses.
void validation_summarize(RunResults *results);
