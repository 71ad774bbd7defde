// Keeps workloads open in numbered slots, and times their frames on request.
#include <math.h>
#include <sched.h>

#include "base/error.h"
#include "results/output_images.h"
#include "worker/case_steps.h"

static bool time_frame(Workload *workload, double *ms) {
    FrameResult frame;
    bool drawn = workload_run_frame(workload, &(FrameConfig){0}, &frame);
    *ms = frame.ms;
    return drawn;
}

static bool measure_counters(Workload *workload, CaseTiming *timing) {
    FrameResult frame;
    if (!workload_run_frame(workload, &(FrameConfig){.counter_groups = COUNT_ALL}, &frame))
        return false;
    NamedCounter list[MAX_NAMED_COUNTERS];
    int count = counters_list(&frame.counters, list);
    timing->counters = g_new0(CounterValues, 1);
    for (int i = 0; i < count; i++)
        for (CounterId id = 0; id < COUNTER_COUNT; id++)
            if (g_str_equal(list[i].name, counter_get_name(id)))
                timing->counters->values[id] = wrap_number((double)list[i].value);
    return true;
}

// Reads the case's image into `*image` if the request has an output directory.
static bool prepare_workload(Workload *workload, const TimingRequest *request, TimingReply *reply,
                             Image **image) {
    CaseTiming *timing = &reply->result.timing;
    const WorkloadInfo *info = workload_get_info(workload);
    double first_frame_ms = 0;
    if (!workload_open(workload) || !time_frame(workload, &first_frame_ms) ||
        !workload_restart(workload))
        return false;
    if (request->base.output_directory) {
        *image = workload_read_image(workload);
        if (!*image)
            return false;
    }
    if ((request->counters && !measure_counters(workload, timing)) ||
        !time_frame(workload, &reply->frame_ms))
        return false;
    timing->setup_ms = wrap_number(info->setup_ms);
    // Drivers finish compiling at the first draw, which shows as that frame's extra time.
    timing->compile_ms = wrap_number(info->compile_ms + fmax(first_frame_ms - reply->frame_ms, 0));
    return true;
}

static bool sample_frames(Workload *workload, const TimingRequest *request, TimingReply *reply) {
    double warm_up_ms = 0;
    FrameResult frame;
    if ((request->warm_up && !time_frame(workload, &warm_up_ms)) ||
        !workload_run_frame(workload, &(FrameConfig){.frame_count = request->frame_count}, &frame))
        return false;
    reply->frame_ms = frame.ms;
    // A thread that never blocked was delayed only by other programs. That does not hold for a GPU,
    // whose driver may busy-wait.
    if (!frame.blocked && !workload_get_info(workload)->is_hardware)
        reply->unshared_ms = wrap_number(fmin(frame.ms, frame.cpu_ms));
    return true;
}

// The driver's own threads keep their affinity. The result is unset if the call fails.
static OptionalNumber pin_render_thread(const Workload *workload, int cpu) {
    cpu = cpu < 0 ? sched_getcpu() : cpu;
    cpu_set_t affinity;
    CPU_ZERO(&affinity);
    CPU_SET((size_t)cpu, &affinity);
    pid_t thread_id = workload_get_info(workload)->render_thread_id;
    return (OptionalNumber){sched_setaffinity(thread_id, sizeof affinity, &affinity) == 0, cpu};
}

static bool run(JobContext *context, const void *request_data, void *reply_data, GError **error) {
    const TimingRequest *request = request_data;
    TimingReply *reply = reply_data;
    const CaseSpec *spec = request->base.spec;
    g_autofree char *key = g_strdup_printf("time %d", request->slot);
    if (spec)
        g_datalist_set_data_full(
            &context->job_data, key,
            job_create_workload(
                context, &request->base,
                (WorkloadOptions){.measure_setup = true, .concurrent = true, .is_timed = true}),
            (GDestroyNotify)workload_close);
    Workload *workload = g_datalist_get_data(&context->job_data, key);
    if (!workload)
        return FAIL(error, "timing slot %d has no workload", request->slot);

    g_autoptr(Image) image = NULL;
    reply->result.status = STATUS_PASS;
    if (!(spec ? prepare_workload(workload, request, reply, &image)
               : sample_frames(workload, request, reply)))
        job_store_error(workload, &reply->result);
    else if (request->cpu.is_set)
        reply->cpu = pin_render_thread(workload, (int)request->cpu.value);
    if (!image)
        return true;
    reply->result.digest = image_digest(image);
    return output_save_image(request->base.output_directory, spec->name,
                             request->image_role ? request->image_role : "actual", image,
                             &reply->image, error);
}

const Job job_time = {.type = &job_type_time, .run = run};
