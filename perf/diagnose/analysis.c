// The experiments form a cumulative sequence. Each removes one more stage, from texture fetches
// back to the calls themselves, and a stage's share is the difference between two neighbours.
#include "perf/diagnose/analysis.h"

#include <math.h>

static const double alpha = 0.1, max_share_sum = 1.25;
static const double min_lead_factor = 1.5;   // of the bottleneck's share over the next one
static const double max_mixed_width = 0.3;   // of any share's interval, for the verdict "mixed"
static const double max_precise_width = 0.1; // of the largest share's interval, relative to it

// The time of `from` minus the time of `to`.
typedef struct {
    ExperimentId from, to;
} Difference;

static const ExperimentId zero_time = EXPERIMENT_COUNT;

Estimate estimate_ratio(const Samples *samples, ExperimentId id) {
    const double *ratios = samples->experiments[id].ratios;
    size_t count = (size_t)samples->experiments[id].ratio_count;
    Estimate estimate = stats_median(ratios, count, alpha);
    if (count > 0 && !isfinite(estimate.low)) { // a slow frame has left too few rounds for ranks
        estimate.low = stats_quantile(ratios, count, 0) - samples->noise;
        estimate.high = stats_quantile(ratios, count, 1) + samples->noise;
    }
    return estimate;
}

static bool was_run(const Samples *samples, ExperimentId id) {
    return id == BASELINE || id == zero_time || samples->experiments[id].is_applicable;
}

static double get_median_ratio(const Samples *samples, ExperimentId id) {
    const ExperimentSamples *measured = &samples->experiments[id];
    return id == BASELINE ? 1
                          : stats_quantile(measured->ratios, (size_t)measured->ratio_count, 0.5);
}

// A shader can be cheaper than its variant, whose cost must not be charged to the next stage.
static bool is_variant_slower(const Samples *samples, ExperimentId id, ExperimentId previous) {
    const ExperimentSamples *measured = &samples->experiments[id];
    return id <= TRIVIAL_SHADER && !measured->deviation.counter_name &&
           !measured->unchanged_program_count &&
           estimate_ratio(samples, id).low > get_median_ratio(samples, previous);
}

// The last experiment of the sequence, up to `id`, that had any work to remove.
static ExperimentId find_effective(const Samples *samples, ExperimentId id) {
    static const ExperimentId sequence[] = {NO_FETCHES, TRIVIAL_SHADER, BARE_SHADER, NO_PIXELS,
                                            RASTERIZER_DISCARD};
    ExperimentId found = BASELINE;
    for (size_t i = 0; i < G_N_ELEMENTS(sequence) && sequence[i] <= id; i++)
        if (was_run(samples, sequence[i]) && !is_variant_slower(samples, sequence[i], found))
            found = sequence[i];
    return found;
}

// Dropping calls from the full frame shows the real gain, but only if the draws stay the same.
// `short_id` has run where they do not.
static Difference select_drop_difference(const Samples *samples, ExperimentId full_id,
                                         ExperimentId short_id) {
    if (was_run(samples, short_id))
        return (Difference){ONE_PRIMITIVE, short_id};
    return (Difference){BASELINE, was_run(samples, full_id) ? full_id : BASELINE};
}

static Difference select_difference(const Samples *samples, Stage stage) {
    // Without its discards a shader passes more fragments to the framebuffer, and may be slower.
    ExperimentId unshaded = find_effective(samples, BARE_SHADER);
    ExperimentId trivial = find_effective(samples, TRIVIAL_SHADER);
    if (!(get_median_ratio(samples, unshaded) < get_median_ratio(samples, trivial) - 0.05))
        unshaded = trivial;
    switch (stage) {
    case STAGE_TEXTURE:
        return (Difference){BASELINE, find_effective(samples, NO_FETCHES)};
    case STAGE_FRAGMENT:
        return (Difference){find_effective(samples, NO_FETCHES), unshaded};
    case STAGE_FRAMEBUFFER:
        return (Difference){unshaded, find_effective(samples, NO_PIXELS)};
    case STAGE_SETUP:
        return (Difference){find_effective(samples, NO_PIXELS),
                            find_effective(samples, RASTERIZER_DISCARD)};
    case STAGE_VERTEX:
        return was_run(samples, RASTERIZER_DISCARD)
                   ? (Difference){RASTERIZER_DISCARD, ONE_PRIMITIVE}
                   : (Difference){BASELINE, BASELINE};
    case STAGE_TRANSFER:
        return select_drop_difference(samples, NO_TRANSFERS, SHORT_NO_TRANSFERS);
    case STAGE_COMPUTE:
        return select_drop_difference(samples, NO_DISPATCHES, SHORT_NO_DISPATCHES);
    default:
        return (Difference){was_run(samples, CALLS_ONLY) ? CALLS_ONLY : ONE_PRIMITIVE, zero_time};
    }
}

// Adds the ratio that the experiment would have if its calls cost as much as the baseline's.
static void add_corrected_weights(const Samples *samples, ExperimentId id, int sign, int *weights) {
    if (id == zero_time)
        return;
    weights[id] += sign;
    ExperimentId control = experiments[id].control;
    if (control == BASELINE || !was_run(samples, control) ||
        samples->experiments[control].has_failed)
        return;
    weights[control] -= sign;
    weights[ONE_PRIMITIVE] += sign;
}

// Each weight is the coefficient of an experiment's ratio in the difference.
static void compute_weights(const Samples *samples, Difference difference, int *weights) {
    add_corrected_weights(samples, difference.from, 1, weights);
    add_corrected_weights(samples, difference.to, -1, weights);
}

// The experiments' errors are independent, so they add in quadrature.
static Estimate sum_weighted_ratios(const Samples *samples, const int *weights) {
    double sum = weights[BASELINE], lower_error = 0, upper_error = 0;
    for (ExperimentId id = BASELINE + 1; id < EXPERIMENT_COUNT; id++) {
        if (!weights[id])
            continue;
        Estimate ratio = estimate_ratio(samples, id);
        double low_offset = weights[id] * (ratio.low - ratio.value),
               high_offset = weights[id] * (ratio.high - ratio.value);
        sum += weights[id] * ratio.value;
        lower_error = hypot(lower_error, fmin(low_offset, high_offset));
        upper_error = hypot(upper_error, fmax(low_offset, high_offset));
    }
    return (Estimate){sum, sum - lower_error, sum + upper_error};
}

// The offsets from the measured ratio to the bounds of the ratio without any deviation. In the
// worst case, all of the time is proportional to the counter that deviated.
static Estimate estimate_systematic_error(const Samples *samples, ExperimentId id) {
    if (id == BASELINE || id == zero_time)
        return (Estimate){0};
    const ExperimentSamples *measured = &samples->experiments[id];
    double ratio = get_median_ratio(samples, id), corrected_ratio = ratio;
    if (measured->deviation.counter_name)
        corrected_ratio = fmin(ratio / measured->deviation.factor, fmax(ratio, 1));
    double min_ratio = fmin(ratio, corrected_ratio);
    if (measured->unchanged_program_count && id != NO_PIXELS && was_run(samples, NO_PIXELS))
        min_ratio = fmin(min_ratio, get_median_ratio(samples, NO_PIXELS));
    return (Estimate){0, min_ratio - ratio, fmax(ratio, corrected_ratio) - ratio};
}

static bool has_failed(const Samples *samples, ExperimentId id) {
    return id != zero_time && samples->experiments[id].has_failed;
}

static Estimate estimate_share(const Samples *samples, Stage stage) {
    Difference difference = select_difference(samples, stage);
    bool is_unknown = has_failed(samples, difference.from) || has_failed(samples, difference.to);
    if (difference.from == difference.to || is_unknown)
        return (Estimate){0, 0, difference.from != difference.to};
    int weights[EXPERIMENT_COUNT] = {0};
    compute_weights(samples, difference, weights);
    Estimate share = sum_weighted_ratios(samples, weights);
    Estimate from = estimate_systematic_error(samples, difference.from);
    Estimate to = estimate_systematic_error(samples, difference.to);
    return (Estimate){CLAMP(share.value, 0, 1), CLAMP(share.low + from.low - to.high, 0, 1),
                      CLAMP(share.high + from.high - to.low, 0, 1)};
}

static void decide_verdict(Analysis *analysis) {
    Estimate top = analysis->shares[analysis->ranking[0]];
    Estimate second = analysis->shares[analysis->ranking[1]];
    double max_other_high = 0, max_width = top.high - top.low;
    for (int i = 1; i < STAGE_COUNT; i++) {
        // A small share is a difference of large, noisy times, but the largest share bounds it.
        Estimate *share = &analysis->shares[analysis->ranking[i]];
        share->high = fmin(share->high, fmax(share->value, 1 - top.low));
        max_other_high = fmax(max_other_high, share->high);
        max_width = fmax(max_width, share->high - share->low);
    }
    if (top.value >= min_lead_factor * second.value && top.low > max_other_high) {
        analysis->bottleneck = analysis->ranking[0];
        analysis->is_significant = top.low >= min_lead_factor * max_other_high;
    } else if (top.value < min_lead_factor * second.value && max_width <= max_mixed_width) {
        analysis->bottleneck = STAGE_MIXED;
        analysis->is_significant = top.high < min_lead_factor * second.low;
    }
    analysis->is_precise = analysis->bottleneck != STAGE_INCONCLUSIVE &&
                           top.high - top.low <= max_precise_width * fmax(top.value, 0.5);
}

Analysis analyze_samples(const Samples *samples) {
    Analysis analysis = {.bottleneck = STAGE_INCONCLUSIVE};
    double share_sum = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        analysis.shares[stage] = estimate_share(samples, stage);
        double share = analysis.shares[stage].value;
        share_sum += share;
        int index = (int)stage;
        for (; index > 0 && analysis.shares[analysis.ranking[index - 1]].value < share; index--)
            analysis.ranking[index] = analysis.ranking[index - 1];
        analysis.ranking[index] = stage;
    }
    compute_weights(samples, select_difference(samples, analysis.ranking[0]),
                    analysis.top_stage_weights);
    // A few rounds can agree by chance, but not on shares that sum to far more than the frame.
    if (samples->round_count >= MIN_ROUNDS || share_sum <= max_share_sum)
        decide_verdict(&analysis);
    return analysis;
}
