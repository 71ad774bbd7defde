#include "perf/paired.h"

#include <math.h>

static const double family_alpha = 0.01, case_alpha = 0.05;

// An early alarm needs the whole strict interval beyond the threshold, which equal sides all but
// never reach. So the repeated looks add next to nothing to the false alarms of the final verdict.
PairedEstimate paired_estimate_ratio(const double *log_ratios, size_t rounds, double threshold,
                                     unsigned cases) {
    Estimate strict = stats_trimmed_mean(log_ratios, rounds, family_alpha / cases);
    Estimate usual = stats_trimmed_mean(log_ratios, rounds, case_alpha);
    double limit = log1p(threshold);
    PairedEstimate estimate = {{exp(usual.value), exp(usual.low), exp(usual.high)},
                               .verdict = TIMING_INCONCLUSIVE};
    if (strict.value > limit && strict.low > 0) {
        estimate.verdict = TIMING_SLOWER;
        estimate.is_significant = strict.low > limit;
    } else if ((strict.value < -limit && strict.high < 0) || usual.high < -limit) {
        estimate.verdict = TIMING_FASTER;
        estimate.is_significant = strict.high < -limit;
    } else if (usual.high < limit) {
        estimate.verdict = TIMING_SAME;
        estimate.is_significant = usual.low > -limit;
    }
    estimate.is_significant &= rounds >= PAIRED_MIN_ROUNDS;
    return estimate;
}

double paired_extend_budget(double budget_ms, double frame_ms) {
    static const double min_factor = 4, frame_ms_per_budget = 4;
    return budget_ms * fmax(min_factor, frame_ms / frame_ms_per_budget);
}
