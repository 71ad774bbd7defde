// What `validate`, `audit` and `shader-test` find across their cases, as text for the console.
#pragma once

#include <stdio.h>

#include "records/run_results.h"

// Prints each summary that the results have.
void findings_print(FILE *stream, const RunResults *results);
