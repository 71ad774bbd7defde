// The steps that the jobs which render a case have in common.
#pragma once

#include "worker/job.h"
#include "workload/workload.h"

// For a job that starts now. It precedes the parent's timeout, so that the reply can say where an
// application was, and can include its output.
double job_compute_deadline(const JobRequest *request);

// The request's case, not yet opened. The request's fault and deadline apply unless `options` has
// its own.
Workload *job_create_workload(JobContext *context, const JobRequest *request,
                              WorkloadOptions options);

// Opens the workload, and renders the case's image. NULL if either step fails.
Image *job_render_case(Workload *workload);

// Stores the workload's error: as a skip for a missing feature, and otherwise as a failure, a crash
// or a timeout.
void job_store_error(const Workload *workload, CaseResult *result);

// Sets the digest and the size, and an application's fingerprint and GL errors.
void job_store_image_info(const Workload *workload, const Image *image, CaseResult *result);

// Lists the invariants' results in `result`, and fails it for each violation.
void job_check_invariants(Workload *workload, CaseResult *result);
