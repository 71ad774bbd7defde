// Renders a case as the golden that another driver or build is compared with.
#include "image/png_file.h"
#include "results/output_images.h"
#include "worker/capture.h"
#include "worker/case_steps.h"

static bool save_golden(const JobRequest *request, Workload *workload, const Image *image,
                        GoldenEntry *golden, GError **error) {
    const CaseSpec *spec = request->spec;
    g_autoptr(GBytes) png = png_encode(image, PNG_FAST);
    g_autofree char *relative_path = NULL;
    if (!output_save_png(request->output_directory, spec->name, "expected", png, &relative_path,
                         error))
        return false;
    const WorkloadInfo *info = workload_get_info(workload);
    *golden = (GoldenEntry){
        .digest = image_digest(image),
        .file_digest = digest_bytes(g_bytes_get_data(png, NULL), g_bytes_get_size(png), 0),
        .fingerprint = fingerprint_copy(&info->driver->fingerprint),
        .path = g_build_filename(request->output_directory, relative_path, NULL)};
    number_list_assign(&golden->range, &spec->settings.range);
    string_list_assign(&golden->gl_errors, &info->gl_errors);
    return info->pass_count < 2 ||
           capture_passes(workload, (CaptureOptions){.case_name = spec->name}, &golden->passes,
                          error);
}

static bool run(JobContext *context, const void *request, void *data, GError **error) {
    ReferenceReply *reply = data;
    g_autoptr(Workload) workload = job_create_workload(context, request, (WorkloadOptions){0});
    g_autoptr(Image) image = job_render_case(workload);
    if (!image) {
        job_store_error(workload, &reply->result);
        return true;
    }
    reply->result.status = STATUS_PASS;
    reply->golden = g_new0(GoldenEntry, 1);
    return save_golden(request, workload, image, reply->golden, error);
}

const Job job_reference = {.type = &job_type_reference, .run = run};
