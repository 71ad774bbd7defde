// One round of timings: the experiments that have not converged, interleaved with unchanged frames.
#include <math.h>

#include "base/clock.h"
#include "perf/diagnose/diagnosis_steps.h"

enum {
    LAST_FOLLOW_UP_ROUND = 7,
    TOP_STAGE_SAMPLES = 3, // of each of its experiments, in one round
    MAX_ROUND_SAMPLES = EXPERIMENT_COUNT * TOP_STAGE_SAMPLES,
};

static const double converged_width = 0.02; // of an experiment's interval
static const double min_ms = 1e-6;          // for a pass that takes no time
// These two are in units of the unchanged frame's time.
static const double baseline_interval = 1.3;
static const double short_frame_ratio = 0.5;

typedef struct {
    ExperimentId id;
    double ms[MAX_SCOPES];
    double midpoint_ms; // on the clock
} Sample;

typedef LIST(Sample) SampleList;

// Takes the minimum over a few frames, since other processes can only delay one. A frame that the
// experiment makes short is drawn twice: after a real optimisation its caches would be warm.
static bool append_sample(Diagnosis *diagnosis, ExperimentId id, bool per_pass, SampleList *list) {
    Sample sample = {.id = id};
    double start_ms = clock_ms(), short_frame_ms = short_frame_ratio * diagnosis->frame_ms;
    for (int i = 0; i < diagnosis->frames_per_sample ||
                    (i == 1 && id != BASELINE && sample.ms[FRAME_SCOPE] < short_frame_ms);
         i++) {
        FrameMeasurement frame;
        if (!diagnosis_time_frame(diagnosis, id, per_pass, &frame))
            return false;
        for (int scope = 0; scope < MAX_SCOPES; scope++)
            sample.ms[scope] = i ? fmin(sample.ms[scope], frame.ms[scope]) : frame.ms[scope];
    }
    if (id == BASELINE)
        diagnosis->frame_ms = sample.ms[FRAME_SCOPE];
    sample.midpoint_ms = (start_ms + clock_ms()) / 2;
    *LIST_APPEND(list) = sample;
    return true;
}

// After the first rounds, only ratios that have not converged are sampled, and those of the top
// stage most often.
static int choose_sample_count(const Samples *frame, const Analysis *analysis, ExperimentId id,
                               int round_index, bool per_pass) {
    const ExperimentSamples *measured = &frame->experiments[id];
    if (!measured->is_applicable || measured->has_failed)
        return 0;
    if (round_index < MIN_ROUNDS)
        return 1;
    if (experiments[id].is_informational || id >= FIRST_FOLLOW_UP)
        return id >= FIRST_FOLLOW_UP && round_index <= LAST_FOLLOW_UP_ROUND;
    if (per_pass)
        return 1;
    Estimate ratio = estimate_ratio(frame, id);
    if (ratio.high - ratio.low < converged_width ||
        measured->ratio_count + TOP_STAGE_SAMPLES > MAX_ROUNDS)
        return 0;
    return analysis->top_stage_weights[id] ? TOP_STAGE_SAMPLES : 1;
}

// Fills `schedule` in a random order, and returns its length.
static int schedule_experiments(Diagnosis *diagnosis, const Analysis *analysis, int round_index,
                                bool per_pass, ExperimentId *schedule) {
    const Samples *frame = &diagnosis->samples[FRAME_SCOPE];
    int length = 0;
    for (ExperimentId id = BASELINE + 1; id < EXPERIMENT_COUNT; id++)
        for (int i = choose_sample_count(frame, analysis, id, round_index, per_pass); i > 0; i--) {
            int index = g_rand_int_range(diagnosis->random, 0, length + 1);
            schedule[length] = id;
            schedule[length++] = schedule[index];
            schedule[index] = id;
        }
    return length;
}

static const Sample *find_nearest_sample(const SampleList *list, double time_ms) {
    const Sample *nearest = list->items;
    LIST_EACH (sample, list)
        if (fabs(sample->midpoint_ms - time_ms) < fabs(nearest->midpoint_ms - time_ms))
            nearest = sample;
    return nearest;
}

static void record_ratios(Diagnosis *diagnosis, const SampleList *baselines,
                          const SampleList *changed, int scope) {
    Samples *samples = &diagnosis->samples[scope];
    NumberList *differences = &diagnosis->baseline_differences[scope];
    double times[MAX_ROUND_SAMPLES + 2];
    for (guint i = 0; i < baselines->count; i++) {
        times[i] = fmax(baselines->items[i].ms[scope], min_ms);
        if (i > 0)
            *LIST_APPEND(differences) = fabs(log(times[i] / times[i - 1]));
    }
    samples->baseline_ms[samples->round_count++] = stats_quantile(times, baselines->count, 0.5);
    samples->noise = stats_quantile(differences->items, differences->count, 0.5);
    LIST_EACH (sample, changed) {
        ExperimentSamples *measured = &samples->experiments[sample->id];
        const Sample *baseline = find_nearest_sample(baselines, sample->midpoint_ms);
        measured->ratios[measured->ratio_count++] =
            sample->ms[scope] / fmax(baseline->ms[scope], min_ms);
    }
}

static void clear_sample_list(SampleList *list) {
    g_free(list->items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleList, clear_sample_list)

// A shared machine changes its speed every few frames, so each time is compared only with the
// baseline nearest to it.
bool diagnosis_measure_round(Diagnosis *diagnosis, const Analysis *analysis, int round_index,
                             bool per_pass) {
    ExperimentId schedule[MAX_ROUND_SAMPLES];
    int length = schedule_experiments(diagnosis, analysis, round_index, per_pass, schedule);
    g_auto(SampleList) baselines = {0};
    g_auto(SampleList) changed = {0};
    double frames_since_baseline = INFINITY;
    for (int i = 0; i < length; i++) {
        if (frames_since_baseline > baseline_interval ||
            (experiments[schedule[i]].change.flags & CHANGES_NEEDING_BASELINE)) {
            if (!append_sample(diagnosis, BASELINE, per_pass, &baselines))
                return false;
            frames_since_baseline = 0;
        }
        if (!append_sample(diagnosis, schedule[i], per_pass, &changed))
            return false;
        frames_since_baseline += changed.items[i].ms[FRAME_SCOPE] / diagnosis->frame_ms;
    }
    while (baselines.count < 2 || frames_since_baseline > baseline_interval) {
        if (!append_sample(diagnosis, BASELINE, per_pass, &baselines))
            return false;
        frames_since_baseline = 0;
    }
    int end_scope = per_pass ? get_scope_count(&diagnosis->scopes) : FIRST_PASS_SCOPE;
    for (int scope = per_pass ? FIRST_PASS_SCOPE : FRAME_SCOPE; scope < end_scope; scope++)
        record_ratios(diagnosis, &baselines, &changed, scope);
    return true;
}
