// Timing whole cases, alone or against a baseline.
#pragma once

#include "records/run_results.h"
#include "run/comparison.h"

typedef struct {
    const Options *options;
    const char *output_directory; // absolute, for images
    double seconds;               // for each case
    double threshold;             // of a slowdown: 0.02 for 2%
    RunResults *results;          // gets the drivers
} Bench;

// Each fills in the case's result, and is false only when the command must stop.
bool bench_time_case(const Bench *bench, const Suite *suite, const Case *test, CaseResult *result,
                     GError **error);
bool bench_compare_case(const Bench *bench, const Comparison *comparison, CaseResult *result,
                        GError **error);

// Sets the result's frame time and its interval from result->timing.samples.
void bench_store_median(CaseResult *result);

// Appends a frame time, rounded to the nanosecond.
void bench_append_sample(NumberList *samples, double ms);
