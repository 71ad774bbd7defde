// What an implementation of Workload provides. workload.h documents each function.
#pragma once

#include "instrument/feature.h"
#include "workload/workload.h"

typedef struct {
    void (*close)(Workload *workload);
    WorkloadError (*get_error)(const Workload *workload);
    const StringMap *(*get_inputs)(const Workload *workload);
    TechniqueInfo *(*describe)(Workload *workload);
    bool (*open)(Workload *workload);
    void (*end_survey)(Workload *workload, StringList *features, StringList *faults);
    bool (*restart)(Workload *workload);
    // Called only if workload_open() has accepted `is_timed`.
    bool (*run_frame)(Workload *workload, const FrameConfig *config, FrameResult *result);
    Image *(*read_image)(Workload *workload);
    // Called only if the workload has invariants.
    void (*check_invariants)(Workload *workload, InvariantResultList *results);
    // These two may be NULL.
    bool (*capture_passes)(Workload *workload, PassImageCallback *callback, void *data);
    bool (*check_intermediate_nans)(Workload *workload);
} WorkloadFunctions;

// The first member of an implementation's own struct.
struct Workload {
    const WorkloadFunctions *functions;
    WorkloadInfo info;
};

// A plugin, or shaders with their meshes and models, in the worker's process.
Workload *technique_workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options);

// A command or a trace, in another process.
Workload *application_workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options);

// Appends the names of `features`, for workload_end_survey().
void workload_list_features(FeatureSet features, StringList *names);
