#include "workload/implementation.h"

Workload *workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options) {
    return application_spec_is_set(&spec->settings.application)
               ? application_workload_new(driver, spec, options)
               : technique_workload_new(driver, spec, options);
}

void workload_list_features(FeatureSet features, StringList *names) {
    LIST_ENSURE(names);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features >> feature & 1)
            string_list_append(names, feature_get_name(feature));
}

void workload_close(Workload *workload) {
    workload->functions->close(workload);
}

const WorkloadInfo *workload_get_info(const Workload *workload) {
    return &workload->info;
}

WorkloadError workload_get_error(const Workload *workload) {
    return workload->functions->get_error(workload);
}

const StringMap *workload_get_inputs(const Workload *workload) {
    return workload->functions->get_inputs(workload);
}

TechniqueInfo *workload_describe(Workload *workload) {
    return workload->functions->describe(workload);
}

bool workload_open(Workload *workload) {
    return workload->functions->open(workload);
}

void workload_end_survey(Workload *workload, StringList *features, StringList *faults) {
    workload->functions->end_survey(workload, features, faults);
}

bool workload_restart(Workload *workload) {
    return workload->functions->restart(workload);
}

bool workload_run_frame(Workload *workload, const FrameConfig *config, FrameResult *result) {
    return workload->functions->run_frame(workload, config, result);
}

Image *workload_read_image(Workload *workload) {
    return workload->functions->read_image(workload);
}

Image *workload_render_image(Workload *workload) {
    return workload_restart(workload) ? workload_read_image(workload) : NULL;
}

void workload_check_invariants(Workload *workload, InvariantResultList *results) {
    if (workload->info.capabilities.has_invariants)
        workload->functions->check_invariants(workload, results);
}

bool workload_capture_passes(Workload *workload, PassImageCallback *callback, void *data) {
    return !workload->functions->capture_passes ||
           workload->functions->capture_passes(workload, callback, data);
}

bool workload_check_intermediate_nans(Workload *workload) {
    return !workload->functions->check_intermediate_nans ||
           workload->functions->check_intermediate_nans(workload);
}
