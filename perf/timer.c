#include "perf/timer.h"

#include <math.h>

static const double min_sample_ms = 1;

static bool call_worker(const Timer *timer, TimingRequest *request, TimingReply *reply,
                        GError **error) {
    request->slot = timer->slot;
    return worker_call(timer->worker, &job_type_time, request, reply,
                       timer->options->timeout_seconds, error) &&
           reply->result.status == STATUS_PASS;
}

bool timer_open(Timer *timer, TimingRequest *request, GError **error) {
    timer_clear(timer);
    if (!call_worker(timer, request, &timer->reply, error))
        return false;
    CaseTiming *timing = &timer->reply.result.timing;
    timing->setup_ms = timer_round(timing->setup_ms.value);
    timing->compile_ms = timer_round(timing->compile_ms.value);
    return true;
}

bool timer_sample(Timer *timer, int frame_count, bool warm_up, double *ms, GError **error) {
    g_auto(TimingRequest) request = {.base.fault = g_strdup(timer->options->fault),
                                     .frame_count = frame_count,
                                     .warm_up = warm_up};
    g_auto(TimingReply) reply = {0};
    if (!call_worker(timer, &request, &reply, error)) {
        timing_reply_assign(&timer->reply, &reply);
        return false;
    }
    *ms = reply.frame_ms;
    timer->unshared_ms = reply.unshared_ms;
    return true;
}

int timer_get_batch_size(double frame_ms) {
    return (int)ceil(min_sample_ms / fmax(frame_ms, 0.005));
}

void timer_clear(Timer *timer) {
    timing_reply_clear(&timer->reply);
}

void timer_copy_failure(const Timer *timer, CaseResult *result) {
    const CaseResult *failure = &timer->reply.result;
    result->status = failure->status;
    result->causes = failure->causes;
    string_assign(&result->message, failure->message);
    string_assign(&result->signal, failure->signal);
    string_assign(&result->log, failure->log);
}

OptionalNumber timer_round(double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(number))
        return (OptionalNumber){0};
    return wrap_number(g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.6g", number), NULL));
}
