// Whether a candidate is slower than its baseline, from a ratio measured in each of several fresh
// pairs of processes. Each process has a bias of its own, so the pair is the sampling unit, not the
// frame.
#pragma once

#include "perf/stats.h"
#include "records/case_timing.h"

enum { PAIRED_MIN_ROUNDS = 5 };

typedef struct {
    Estimate ratio; // with a 95% interval
    TimingVerdict verdict;
    bool is_significant; // more rounds would not help
} PairedEstimate;

// `log_ratios` has one entry a round. `threshold` is 0.02 for 2%. `cases` is how many are tested at
// once: the chance of any false alarm among them all is held to 1%.
PairedEstimate paired_estimate_ratio(const double *log_ratios, size_t rounds, double threshold,
                                     unsigned cases);

// The time limit for a case that is inconclusive after `budget_ms`. Slower frames give fewer rounds
// a second, so it grows in proportion to `frame_ms`.
double paired_extend_budget(double budget_ms, double frame_ms);
