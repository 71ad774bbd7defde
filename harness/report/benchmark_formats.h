// A bench run in the formats that benchmark tools read. The caller frees the text.
#pragma once

#include "records/run_results.h"

// As Google Benchmark writes it, with a repetition for each sample.
char *benchmark_format_google(const RunResults *results);

// For github-action-benchmark's customSmallerIsBetter.
char *benchmark_format_github(const RunResults *results);
