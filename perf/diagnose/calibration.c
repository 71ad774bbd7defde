// Selects the experiments that apply to a frame, and runs each once under the counters.
#include <math.h>

#include "base/clock.h"
#include "perf/diagnose/diagnosis_steps.h"
#include "perf/diagnose/gain.h"

enum {
    MAX_FRAMES_PER_SAMPLE = 15,
    MIN_SAMPLE_MS = 1,
    MAX_FAST_RESTART_MS = 50,
    // A budget of fewer frames allows only the experiments that the shares depend on.
    MIN_FRAMES_FOR_OPTIONAL_EXPERIMENTS = 120,
};

static bool is_stateful(const Diagnosis *diagnosis) {
    return workload_get_info(diagnosis->workload)->capabilities.is_stateful;
}

static bool allows_optional_experiments(const Diagnosis *diagnosis) {
    return diagnosis->frame_ms * MIN_FRAMES_FOR_OPTIONAL_EXPERIMENTS <
           diagnosis->options.budget_seconds * 1000;
}

static bool is_experiment_needed(const Diagnosis *diagnosis, ExperimentId id) {
    const ExperimentSamples *measured = diagnosis->samples[FRAME_SCOPE].experiments;
    if (id == SHORT_NO_TRANSFERS || id == SHORT_NO_DISPATCHES) {
        ExperimentId full_id = id == SHORT_NO_TRANSFERS ? NO_TRANSFERS : NO_DISPATCHES;
        return measured[full_id].has_failed || measured[full_id].deviation.counter_name;
    }
    if (experiments[id].is_informational && !allows_optional_experiments(diagnosis))
        return false;
    ExperimentChange change = experiments[id].change;
    return change.variant == VARIANT_NONE || (change.flags & CHANGE_NO_PIXELS) ||
           (diagnosis->needed_variant_kinds >> change.variant & 1) ||
           (change.variant == VARIANT_NO_FETCHES &&
            measured[BASELINE].counters.call_counts[WORK_MIPMAP] > 0);
}

static bool restart_if_invalidated(Diagnosis *diagnosis, ExperimentId id) {
    return !diagnosis->invalidates_state[id] || workload_restart(diagnosis->workload);
}

bool diagnosis_time_frame(Diagnosis *diagnosis, ExperimentId id, bool per_pass,
                          FrameMeasurement *measurement) {
    FrameConfig config = {.per_pass = per_pass, .change = experiments[id].change};
    return measure_frame(diagnosis->workload, config, &diagnosis->scopes, measurement) &&
           restart_if_invalidated(diagnosis, id);
}

static FrameConfig get_counting_config(ExperimentId id) {
    return (FrameConfig){.counter_groups = COUNT_TRANSFERS | COUNT_RENDERING | COUNT_PIPELINE,
                         .per_pass = true,
                         .change = experiments[id].change};
}

static bool count_frame(Diagnosis *diagnosis, ExperimentId id, FrameMeasurement *measurement) {
    return measure_frame(diagnosis->workload, get_counting_config(id), &diagnosis->scopes,
                         measurement);
}

// Makes the driver compile the code that the change needs. A counted frame does not, as llvmpipe
// uses other code to count samples. Shortened draws do, but would invalidate a workload's state.
static void warm_up_driver(Diagnosis *diagnosis, ExperimentChange change) {
    FrameResult result;
    change.flags |= is_stateful(diagnosis) ? 0 : CHANGE_ONE_PRIMITIVE;
    workload_run_frame(diagnosis->workload, &(FrameConfig){.change = change}, &result);
}

// A counted frame shows whether the experiment preserves the work of the other stages.
static bool calibrate_experiment(Diagnosis *diagnosis, ExperimentId id) {
    const Experiment *experiment = &experiments[id];
    bool has_state = is_stateful(diagnosis);
    bool may_drift = has_state && !diagnosis->invalidates_state[BASELINE];
    FrameMeasurement before, changed, after;
    for (int scope = 0; scope < MAX_SCOPES; scope++)
        before.counters[scope] = *get_baseline_counters(diagnosis, scope);
    if ((may_drift || (!has_state && (experiment->change.flags & CHANGES_NEEDING_BASELINE))) &&
        !count_frame(diagnosis, BASELINE, &before))
        return false;
    bool has_failed = !count_frame(diagnosis, id, &changed);
    if (!has_failed)
        warm_up_driver(diagnosis, experiment->change);
    for (int scope = 0; scope < get_scope_count(&diagnosis->scopes); scope++)
        diagnosis->samples[scope].experiments[id] = (ExperimentSamples){
            .is_applicable = experiment_is_applicable(id, get_baseline_counters(diagnosis, scope)),
            .has_failed = has_failed,
            .unchanged_program_count = changed.variant_coverage.failure_count,
            .has_open_loops = changed.variant_coverage.open_loop_count > 0,
            .counters = changed.counters[scope],
            .deviation = find_counter_deviation(experiment->preserved, &before.counters[scope],
                                                &changed.counters[scope])};
    diagnosis->invalidates_state[id] = has_state;
    if (may_drift && count_frame(diagnosis, BASELINE, &after))
        diagnosis->invalidates_state[id] =
            find_counter_deviation(PRESERVE_ALL, &before.counters[FRAME_SCOPE],
                                   &after.counters[FRAME_SCOPE])
                .counter_name != NULL;
    return restart_if_invalidated(diagnosis, id);
}

static bool enable_experiment(Diagnosis *diagnosis, ExperimentId id) {
    if (diagnosis->was_considered[id])
        return true;
    diagnosis->was_considered[id] = true;
    return !experiment_is_applicable(id, get_baseline_counters(diagnosis, FRAME_SCOPE)) ||
           !is_experiment_needed(diagnosis, id) || calibrate_experiment(diagnosis, id);
}

static bool survey_programs(Diagnosis *diagnosis) {
    FrameConfig config = get_counting_config(BASELINE);
    config.survey_programs = true;
    FrameMeasurement survey;
    bool is_drawn = measure_frame(diagnosis->workload, config, &diagnosis->scopes, &survey);
    diagnosis->needed_variant_kinds = survey.needed_variant_kinds;
    return is_drawn;
}

// A stateful workload's work may change from frame to frame. If a restart is fast, one follows
// every frame; otherwise one follows only the experiments that invalidate the state.
static bool select_restart_policy(Diagnosis *diagnosis) {
    if (!is_stateful(diagnosis))
        return true;
    double start_ms = clock_ms();
    bool is_drawn = workload_restart(diagnosis->workload);
    diagnosis->invalidates_state[BASELINE] = clock_ms() - start_ms < MAX_FAST_RESTART_MS;
    return is_drawn;
}

bool diagnosis_calibrate(Diagnosis *diagnosis) {
    FrameMeasurement baseline;
    if (!survey_programs(diagnosis) || !select_restart_policy(diagnosis) ||
        !count_frame(diagnosis, BASELINE, &baseline))
        return false;
    for (int scope = 0; scope < MAX_SCOPES; scope++)
        diagnosis->samples[scope].experiments[BASELINE].counters = baseline.counters[scope];
    double start_ms = clock_ms();
    if (!diagnosis_time_frame(diagnosis, BASELINE, false, &baseline))
        return false;
    diagnosis->measurement_ms = clock_ms() - start_ms;
    diagnosis->frames_per_sample =
        (int)CLAMP(ceil(MIN_SAMPLE_MS / diagnosis->measurement_ms), 1, MAX_FRAMES_PER_SAMPLE);
    diagnosis->frame_ms = baseline.ms[FRAME_SCOPE];
    for (ExperimentId id = BASELINE + 1; id < FIRST_FOLLOW_UP; id++)
        if (!enable_experiment(diagnosis, id))
            return false;
    return true;
}

bool diagnosis_enable_follow_ups(Diagnosis *diagnosis, const Analysis *analysis) {
    for (ExperimentId id = FIRST_FOLLOW_UP;
         allows_optional_experiments(diagnosis) && id < EXPERIMENT_COUNT; id++)
        if (is_follow_up_needed(analysis, id) && !enable_experiment(diagnosis, id))
            return false;
    return true;
}
