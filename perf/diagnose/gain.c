#include "perf/diagnose/gain.h"

#include <math.h>

static const double min_follow_up_share = 0.25;

// A stage's follow-up measures the time of `from` minus the time of `to`. The other stages have
// BASELINE, which has no ratios.
static const struct {
    ExperimentId from, to;
} follow_ups[STAGE_COUNT] = {
    [STAGE_TEXTURE] = {NO_FETCHES, NO_COORDINATES},
    [STAGE_SETUP] = {ASSEMBLY_ONLY, SHORT_ASSEMBLY_ONLY},
    [STAGE_CPU] = {LARGE_CALLS, SHORT_LARGE_CALLS},
};

bool is_follow_up_needed(const Analysis *analysis, ExperimentId follow_up) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (follow_ups[stage].from == follow_up || follow_ups[stage].to == follow_up)
            return analysis->shares[stage].value >= min_follow_up_share;
    return false;
}

// NaN unless the experiment ran, changed every program and preserved the other stages' work.
static double get_valid_ratio(const ExperimentSamples *measured, double quantile) {
    return measured->is_applicable && !measured->deviation.counter_name &&
                   !measured->unchanged_program_count
               ? stats_quantile(measured->ratios, (size_t)measured->ratio_count, quantile)
               : NAN;
}

double estimate_gain(const Samples *samples, const Analysis *analysis, Stage stage) {
    const Estimate *shares = analysis->shares;
    double share = shares[stage].value;
    // Each wait for the driver may add a scheduling delay, so the large calls use a low quantile.
    double quantile = stage == STAGE_CPU ? 0.2 : 0.5;
    double difference = get_valid_ratio(&samples->experiments[follow_ups[stage].from], quantile) -
                        get_valid_ratio(&samples->experiments[follow_ups[stage].to], quantile);
    if (!(difference > 0))
        return share;
    if (stage == STAGE_CPU) // the frame cannot be shorter than its large calls
        return CLAMP(1 - difference, 0, share);
    // Removing a fetch also removes its coordinates, and removing a primitive its assembly. That
    // work is part of another stage, whose share it cannot exceed.
    Stage related_stage = stage == STAGE_TEXTURE ? STAGE_FRAGMENT : STAGE_VERTEX;
    return fmin(share + fmin(difference, shares[related_stage].value), 1);
}
