// Renders a case, and checks it against its invariants and its golden.
#include "golden/verdict.h"
#include "worker/capture.h"
#include "worker/case_steps.h"

static bool has_evaluated_invariant(const CaseResult *result) {
    LIST_EACH (invariant, &result->invariants)
        if (!invariant->skipped)
            return true;
    return false;
}

static void conclude_without_golden(CaseResult *result) {
    bool evaluated = has_evaluated_invariant(result);
    result->status = evaluated ? STATUS_PASS : STATUS_SKIP;
    string_assign(&result->message, evaluated ? "no reference image; invariants only"
                                              : "no reference image and no invariant to check");
}

// Captures per-pass images for the failure report and for index.json.
static bool capture_passes_if_needed(Workload *workload, const CheckRequest *request,
                                     const VerdictInput *input, CaseResult *result,
                                     GError **error) {
    bool failed = !case_result_is_good(result);
    bool fingerprint_changed = result->fingerprint_changes.count > 0;
    if (!input->output_directory || workload_get_info(workload)->pass_count < 2 ||
        !(failed || (fingerprint_changed && !request->validate)))
        return true;
    CaptureOptions options = {.case_name = input->spec->name,
                              .output_directory = failed ? input->output_directory : NULL,
                              .approved = &verdict_select_entry(input)->passes,
                              .compare_thumbnails = fingerprint_changed};
    return capture_passes(workload, options, &result->passes, error);
}

static bool check_image(Workload *workload, const CheckRequest *request, const VerdictInput *input,
                        CaseResult *result, GError **error) {
    if (image_is_blank(input->actual) && !input->spec->settings.allow_blank.value)
        case_result_fail(result, CAUSE_ERROR,
                         "the image is blank; if that is intended, set \"allow_blank\"");
    job_check_invariants(workload, result);
    // The survey ends before the search for NaNs, whose float target is not the case's.
    workload_end_survey(workload, &result->features, NULL);
    if (!verdict_compare_with_golden(input, result, error))
        return false;
    // An approved golden whose file is missing stays a failure.
    if (request->validate && result->status == STATUS_NEW && !digest_is_set(input->golden->digest))
        conclude_without_golden(result);
    if (!capture_passes_if_needed(workload, request, input, result, error))
        return false;
    if (!workload_check_intermediate_nans(workload))
        job_store_error(workload, result);
    return true;
}

static void store_render_error(Workload *workload, const CheckRequest *request,
                               const VerdictInput *input, CaseResult *result) {
    workload_end_survey(workload, &result->features, NULL);
    WorkloadError error = workload_get_error(workload);
    if (error.kind != WORKLOAD_ERROR_UNSUPPORTED) {
        job_store_error(workload, result);
        return;
    }
    verdict_store_unsupported(input, error.message, result);
    if (request->validate)
        string_assign(&result->missing_feature, error.missing_feature);
}

static bool run(JobContext *context, const void *data, void *reply, GError **error) {
    const CheckRequest *request = data;
    CaseResult *result = reply;
    result->status = STATUS_PASS;
    bool digest_only = request->base.digest_only;
    g_autoptr(Workload) workload = job_create_workload(
        context, &request->base,
        (WorkloadOptions){.detect_features = request->validate && !digest_only});
    g_autoptr(Image) image = job_render_case(workload);
    const VerdictInput input = {
        .spec = request->base.spec,
        .actual = image,
        .golden = request->golden ? request->golden : &(const GoldenEntry){0},
        .fingerprint = &workload_get_info(workload)->driver->fingerprint,
        .exact = request->exact,
        .output_directory = request->base.output_directory,
    };
    if (image) {
        job_store_image_info(workload, image, result);
        number_list_assign(&result->range, &input.spec->settings.range);
        if (!digest_only && !check_image(workload, request, &input, result, error))
            return false;
    } else {
        store_render_error(workload, request, &input, result);
    }
    string_map_assign(&result->inputs, workload_get_inputs(workload));
    return true;
}

const Job job_check = {.type = &job_type_check, .run = run};
