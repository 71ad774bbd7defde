// The state of a diagnosis, and its steps: calibration.c selects the experiments, and round.c
// times them.
#pragma once

#include "perf/diagnose/analysis.h"
#include "perf/diagnose/diagnosis.h"
#include "perf/diagnose/frame_measurement.h"

// These changes reuse the previous frame's results, so that frame must be an unchanged one.
enum {
    CHANGES_NEEDING_BASELINE = CHANGE_CHEAP_TARGET | CHANGE_NO_TRANSFERS | CHANGE_NO_DISPATCHES
};

typedef struct {
    Workload *workload;
    DiagnosisOptions options;
    GRand *random;
    ScopeTable scopes;
    unsigned needed_variant_kinds; // as in FrameResult
    double frame_ms;               // of the latest unchanged frame
    double measurement_ms;         // of an unchanged frame, including any restart after it
    int frames_per_sample;
    bool was_considered[EXPERIMENT_COUNT];
    bool invalidates_state[EXPERIMENT_COUNT]; // a stateful workload must restart after it
    Samples samples[MAX_SCOPES];
    NumberList baseline_differences[MAX_SCOPES]; // relative, between consecutive baselines
} Diagnosis;

static inline const Counters *get_baseline_counters(const Diagnosis *diagnosis, int scope) {
    return &diagnosis->samples[scope].experiments[BASELINE].counters;
}

// Each returns false if the workload fails in an unchanged frame.
bool diagnosis_calibrate(Diagnosis *diagnosis);
bool diagnosis_enable_follow_ups(Diagnosis *diagnosis, const Analysis *analysis);
bool diagnosis_measure_round(Diagnosis *diagnosis, const Analysis *analysis, int round_index,
                             bool per_pass);

// Times one frame under an experiment, then restarts the workload if necessary. False if either
// fails.
bool diagnosis_time_frame(Diagnosis *diagnosis, ExperimentId id, bool per_pass,
                          FrameMeasurement *measurement);
