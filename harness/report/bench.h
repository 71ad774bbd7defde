// A bench run as a table.
#pragma once

#include <stdio.h>

#include "records/run_results.h"

void bench_print(FILE *stream, const RunResults *results);
