// Renders a case into a PNG file.
#include "image/png_file.h"
#include "worker/case_steps.h"

static bool run(JobContext *context, const void *data, void *reply, GError **error) {
    const RenderRequest *request = data;
    CaseResult *result = reply;
    result->status = STATUS_PASS;
    g_autoptr(Workload) workload =
        job_create_workload(context, &request->base, (WorkloadOptions){0});
    g_autoptr(Image) image = job_render_case(workload);
    if (image) {
        job_store_image_info(workload, image, result);
        if (!png_save(request->path, image, error))
            return false;
    }
    if (!image || !workload_check_intermediate_nans(workload))
        job_store_error(workload, result);
    return true;
}

const Job job_render = {.type = &job_type_render, .run = run};
