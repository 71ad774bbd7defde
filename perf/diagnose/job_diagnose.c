// Names the pipeline stage that limits a case.
#include "base/clock.h"
#include "perf/diagnose/diagnosis.h"
#include "worker/case_steps.h"

static bool run(JobContext *context, const void *request_data, void *reply_data, GError **error) {
    (void)error;
    const DiagnoseRequest *request = request_data;
    DiagnoseReply *reply = reply_data;
    DiagnosisOptions options = {clock_ms(), request->seconds, request->per_pass};
    g_autoptr(Workload) workload =
        job_create_workload(context, &request->base, (WorkloadOptions){.is_timed = true});
    reply->result.status = STATUS_PASS;
    if (workload_open(workload) && workload_restart(workload))
        reply->diagnosis = diagnose_workload(workload, options);
    if (!reply->diagnosis)
        job_store_error(workload, &reply->result);
    return true;
}

const Job job_diagnose = {.type = &job_type_diagnose, .run = run};
