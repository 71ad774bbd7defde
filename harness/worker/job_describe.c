// Reports a technique's parameters, mutants and invariants. It needs no GL.
#include "worker/case_steps.h"

static bool run(JobContext *context, const void *request, void *data, GError **error) {
    (void)error;
    DescribeReply *reply = data;
    g_autoptr(Workload) workload = job_create_workload(context, request, (WorkloadOptions){0});
    reply->technique = workload_describe(workload);
    if (reply->technique)
        reply->result.status = STATUS_PASS;
    else
        job_store_error(workload, &reply->result);
    return true;
}

const Job job_describe = {.type = &job_type_describe, .run = run};
