// Renders a case under each fault that would alter one of its calls, and reports what detects it.
#include "image/difference.h"
#include "image/tolerance.h"
#include "results/audit.h"
#include "results/output_images.h"
#include "worker/case_steps.h"

typedef struct {
    JobContext *context;
    const AuditRequest *request;
    CaseResult *result;
    const Image *baseline; // rendered without a fault
    double deadline_ms;    // of all the renders together
} Audit;

static Workload *create_workload(const Audit *audit, WorkloadOptions options) {
    options.deadline_ms = audit->deadline_ms;
    return job_create_workload(audit->context, &audit->request->base, options);
}

// Also lists the faults that would alter the case or its invariants. NULL if the render fails.
static Image *render_baseline(const Audit *audit, StringList *fault_names) {
    g_autoptr(Workload) workload =
        create_workload(audit, (WorkloadOptions){.detect_features = true, .survey_faults = true});
    Image *image = job_render_case(workload);
    if (image)
        job_check_invariants(workload, audit->result);
    else
        job_store_error(workload, audit->result);
    workload_end_survey(workload, &audit->result->features, fault_names);
    return image;
}

static bool matches_baseline(const Audit *audit, const Image *image) {
    return image && digest_equals(image_digest(image), audit->result->digest);
}

// Returns the name of the first violated invariant, or "". The caller frees it.
static char *find_violated_invariant(Workload *workload) {
    g_auto(CaseResult) checked = {0};
    workload_check_invariants(workload, &checked.invariants);
    LIST_EACH (invariant, &checked.invariants)
        if (!invariant->ok)
            return g_strdup(invariant->name);
    return g_strdup("");
}

static void compare_with_baseline(const Audit *audit, const Image *image, FaultResult *fault) {
    Difference difference =
        difference_measure_above(audit->baseline, image, AUDIT_LEVELS * IMAGE_LEVEL);
    fault->moved_pixel_count = wrap_number((double)difference.pixel_count);
    fault->image_failure = compare_images(audit->baseline, image, TOLERANCE_DRIVER,
                                          audit->request->base.spec->settings.tolerance);
}

// Saves the image under the fault, and on the first call also the baseline.
static bool save_images(const Audit *audit, const Image *image, FaultResult *fault,
                        GError **error) {
    const char *output_directory = audit->request->base.output_directory;
    const char *case_name = audit->request->base.spec->name;
    g_autofree char *name = g_strconcat(case_name, "/", fault->name, NULL);
    char **baseline_path = &audit->result->images.actual;
    return output_save_image(output_directory, name, "actual", image, &fault->image, error) &&
           (*baseline_path || output_save_image(output_directory, case_name, "actual",
                                                audit->baseline, baseline_path, error));
}

static bool inject_fault(const Audit *audit, FaultResult *fault, GError **error) {
    g_autoptr(Workload) workload = create_workload(audit, (WorkloadOptions){.fault = fault->name});
    g_autoptr(Image) image = job_render_case(workload);
    fault->changed = !matches_baseline(audit, image);
    if (!image) {
        // The deadline is shared, so the parent must give each fault its own.
        if (workload_get_error(workload).kind == WORKLOAD_ERROR_TIMED_OUT)
            job_store_error(workload, audit->result);
        fault->error = g_strdup(workload_get_error(workload).message);
        return true;
    }
    if (fault->changed)
        compare_with_baseline(audit, image, fault);
    if (audit->request->thorough || (fault->changed && !audit_is_caught(fault)))
        fault->invariant = find_violated_invariant(workload);
    bool keeps_image =
        audit_is_visible(fault) && (!audit_is_caught(fault) || audit->request->keep_images);
    return !keeps_image || save_images(audit, image, fault, error);
}

// A case that is not repeatable would appear to detect every fault.
static void check_repeatability(const Audit *audit) {
    g_autoptr(Workload) workload = create_workload(audit, (WorkloadOptions){0});
    g_autoptr(Image) image = job_render_case(workload);
    if (matches_baseline(audit, image))
        return;
    audit->result->status = STATUS_FLAKY;
    string_assign(&audit->result->message, "a second render did not give the same image");
    if (!image && workload_get_error(workload).kind == WORKLOAD_ERROR_TIMED_OUT)
        job_store_error(workload, audit->result);
    record_clear(LIST_TYPE(FaultResult), &audit->result->faults);
}

static bool run(JobContext *context, const void *data, void *reply, GError **error) {
    const AuditRequest *request = data;
    CaseResult *result = reply;
    result->status = STATUS_PASS;
    Audit audit = {context, request, .result = result,
                   .deadline_ms = job_compute_deadline(&request->base)};
    g_auto(StringList) fault_names = {0};
    g_autoptr(Image) baseline = render_baseline(&audit, &fault_names);
    if (result->status != STATUS_PASS)
        return true;
    audit.baseline = baseline;
    result->digest = image_digest(baseline);
    LIST_ENSURE(&result->faults);
    LIST_EACH (name, &fault_names) {
        if (request->only_fault && !g_str_equal(request->only_fault, *name))
            continue;
        FaultResult *fault = LIST_APPEND(&result->faults);
        fault->name = g_strdup(*name);
        if (!request->survey_only && !inject_fault(&audit, fault, error))
            return false;
        if (result->status != STATUS_PASS) {
            record_clear(LIST_TYPE(FaultResult), &result->faults);
            return true;
        }
    }
    check_repeatability(&audit);
    return true;
}

const Job job_audit = {.type = &job_type_audit, .run = run};
