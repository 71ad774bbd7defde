// From the times of the experiments to each stage's share and a verdict.
#pragma once

#include "perf/diagnose/experiment.h"
#include "perf/stats.h"
#include "records/diagnosis.h"

// A rank-based interval needs at least five rounds.
enum { MIN_ROUNDS = 5, MAX_ROUNDS = 200 };

typedef struct {
    bool is_applicable; // otherwise it would have changed nothing
    bool has_failed;
    int unchanged_program_count; // that it should have changed, and could not
    bool has_open_loops;
    Counters counters;
    CounterDeviation deviation;
    int ratio_count;
    double ratios[MAX_ROUNDS]; // of its time to the baseline's, one for each sample
} ExperimentSamples;

// All measurements of the frame or of one pass.
typedef struct {
    int round_count;
    double baseline_ms[MAX_ROUNDS];
    double noise; // the median relative difference between consecutive baselines
    ExperimentSamples experiments[EXPERIMENT_COUNT];
} Samples;

typedef struct {
    Stage bottleneck;
    Estimate shares[STAGE_COUNT];
    Stage ranking[STAGE_COUNT];              // the largest share first
    bool is_significant;                     // more rounds are unlikely to change the verdict
    bool is_precise;                         // or the largest share
    int top_stage_weights[EXPERIMENT_COUNT]; // not 0 where the largest share depends on the ratio
} Analysis;

Analysis analyze_samples(const Samples *samples);

// An experiment's time relative to the baseline's, at the confidence level of the shares.
Estimate estimate_ratio(const Samples *samples, ExperimentId id);

static inline double get_median_baseline_ms(const Samples *samples) {
    return stats_quantile(samples->baseline_ms, (size_t)samples->round_count, 0.5);
}
