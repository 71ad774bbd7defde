#include "worker/job.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/record_json.h"
#include "base/supervisor.h"
#include "base/temporary.h"

#define ENTRY(name) extern const Job job_##name;
#include "jobs.inc"
#undef ENTRY

static const Job *const jobs[] = {
#define ENTRY(name) &job_##name,
#include "jobs.inc"
#undef ENTRY
};

// NULL when the parent has closed the socket.
static cJSON *receive_message(Channel *channel) {
    cJSON *message = NULL;
    while (!(message = channel_take(channel)) && channel_fill(channel))
        continue;
    return message;
}

// The reply that ends the run.
static cJSON *encode_fatal_error(const GError *error) {
    cJSON *reply = cJSON_CreateObject();
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    cJSON_AddStringToObject(reply, "fatal", message);
    return reply;
}

static const Job *find_job(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        if (g_str_equal(name, jobs[i]->type->name))
            return jobs[i];
    error_set(error, "the worker has no job '%s'", name);
    return NULL;
}

static cJSON *run_job(JobContext *context, const Job *job, const cJSON *message) {
    const JobType *type = job->type;
    g_autofree void *request = g_malloc0(type->request_type->size);
    g_autofree void *reply = g_malloc0(type->reply_type->size);
    g_autoptr(GError) error = NULL;
    bool ok = record_decode(type->request_type, request, message, type->name, UNKNOWN_KEYS_REJECTED,
                            &error) &&
              job->run(context, request, reply, &error);
    cJSON *encoded = ok ? record_encode(type->reply_type, reply) : encode_fatal_error(error);
    record_clear(type->request_type, request);
    record_clear(type->reply_type, reply);
    return encoded;
}

static cJSON *serve_request(JobContext *context, const cJSON *message) {
    g_autoptr(GError) error = NULL;
    const Job *job = find_job(json_text(message, "job", ""), &error);
    return job ? run_job(context, job, message) : encode_fatal_error(error);
}

// Each case frees what the next one allocates. Returning that memory to the kernel and faulting it
// in again takes a third of a comparison's time, and a context's many small blocks overload the
// fast bins. Timing depends on this too: llvmpipe frees its scene after each frame, and whether the
// heap is then trimmed, which can double the frame time, would depend on unrelated allocations.
static void configure_allocator(void) {
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_MXFAST, 0);
}

// NULL if the handshake is not from `parent_pid`, which means that the parent has already exited.
static cJSON *answer_handshake(JobContext *context, const cJSON *message, pid_t parent_pid) {
    g_autoptr(GError) error = NULL;
    g_auto(Handshake) handshake = {0};
    // Unknown keys come from another protocol version, which has an error message of its own.
    if (!record_decode(&Handshake_type, &handshake, message, "handshake", UNKNOWN_KEYS_IGNORED,
                       &error))
        return encode_fatal_error(error);
    if (handshake.parent_pid != parent_pid)
        return NULL;
    if (handshake.protocol != CHANNEL_PROTOCOL)
        error_set(&error, "the worker is from a glassay with another protocol");
    else if (handshake.needs_gl)
        context->driver = driver_open(handshake.driver, &handshake.env, &error);
    if (error)
        return encode_fatal_error(error);
    g_auto(HandshakeReply) reply = {
        .driver = context->driver ? driver_info_copy(driver_get_info(context->driver)) : NULL};
    return record_encode(&HandshakeReply_type, &reply);
}

int job_serve_parent(void) {
    pid_t parent_pid = getppid();
    supervisor_fork(CHANNEL_WORKER_FD, temporary_reserve_directory());
    fcntl(CHANNEL_WORKER_FD, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IONBF, 0); // so that output just before a crash reaches the log
    configure_allocator();
    Channel *channel = channel_new(CHANNEL_WORKER_FD);
    g_autoptr(cJSON) handshake = receive_message(channel);
    JobContext context = {0};
    cJSON *reply = handshake ? answer_handshake(&context, handshake, parent_pid) : NULL;
    while (reply) {
        g_autoptr(cJSON) request = channel_send(channel, reply) ? receive_message(channel) : NULL;
        cJSON_Delete(reply);
        reply = request ? serve_request(&context, request) : NULL;
    }
    g_datalist_clear(&context.job_data);
    if (context.driver)
        driver_close(context.driver); // which finishes writing the shader cache
    channel_free(channel);
    return handshake ? EXIT_OK : EXIT_BAD_INPUT;
}
