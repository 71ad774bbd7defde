#include "worker/case_steps.h"

#include <math.h>

#include "base/clock.h"

double job_compute_deadline(const JobRequest *request) {
    enum { MAX_MARGIN_MS = 1000 };
    double timeout_ms = request->timeout_seconds * 1000;
    return clock_ms() + timeout_ms - fmin(timeout_ms / 5, MAX_MARGIN_MS);
}

Workload *job_create_workload(JobContext *context, const JobRequest *request,
                              WorkloadOptions options) {
    options.fault = options.fault ? options.fault : request->fault;
    options.keep_launch = request->keep_launch;
    options.deadline_ms = options.deadline_ms ? options.deadline_ms : job_compute_deadline(request);
    return workload_new(context->driver, request->spec, options);
}

Image *job_render_case(Workload *workload) {
    return workload_open(workload) ? workload_render_image(workload) : NULL;
}

void job_store_error(const Workload *workload, CaseResult *result) {
    WorkloadError error = workload_get_error(workload);
    if (error.kind == WORKLOAD_ERROR_UNSUPPORTED) {
        result->status = STATUS_SKIP;
        string_assign(&result->message, error.message);
    } else if (error.kind == WORKLOAD_ERROR_CRASHED || error.kind == WORKLOAD_ERROR_TIMED_OUT) {
        result->status = error.kind == WORKLOAD_ERROR_CRASHED ? STATUS_CRASH : STATUS_TIMEOUT;
        string_assign(&result->message, error.message);
        string_assign(&result->signal, error.signal);
    } else {
        case_result_fail(result, error.kind == WORKLOAD_ERROR_INPUT ? CAUSE_INPUT : CAUSE_ERROR,
                         "%s", error.message);
    }
}

void job_store_image_info(const Workload *workload, const Image *image, CaseResult *result) {
    const WorkloadInfo *info = workload_get_info(workload);
    if (info->has_own_context)
        result->fingerprint = fingerprint_copy(&info->driver->fingerprint);
    string_list_assign(&result->gl_errors, &info->gl_errors);
    result->skipped_frame_count = info->skipped_frame_count;
    string_assign(&result->relaunch_reason, info->relaunch_reason);
    result->digest = image_digest(image);
    result->width = image->width;
    result->height = image->height;
}

static void report_violation(const InvariantResult *invariant, CaseResult *result) {
    if (invariant->message) {
        case_result_fail(result, CAUSE_INVARIANT, "invariant %s: %s", invariant->name,
                         invariant->message);
        return;
    }
    g_autoptr(GString) bounds = g_string_new(NULL);
    if (invariant->min.is_set)
        g_string_append_printf(bounds, "at least %g", invariant->min.value);
    if (invariant->max.is_set)
        g_string_append_printf(bounds, "%sat most %g", bounds->len ? " and " : "",
                               invariant->max.value);
    case_result_fail(result, CAUSE_INVARIANT, "invariant %s: %s is %g, and must be %s",
                     invariant->name, invariant->metric_name, unwrap_number(invariant->value, NAN),
                     bounds->str);
}

void job_check_invariants(Workload *workload, CaseResult *result) {
    workload_check_invariants(workload, &result->invariants);
    LIST_EACH (invariant, &result->invariants)
        if (!invariant->ok)
            report_violation(invariant, result);
}
