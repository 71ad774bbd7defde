#include "perf/bench.h"

#include <math.h>

#include "base/clock.h"
#include "perf/stats.h"
#include "perf/timer.h"
#include "run/cases.h"

enum { MIN_SAMPLES = 7, MAX_SAMPLES = 200 };

void bench_append_sample(NumberList *samples, double ms) {
    *LIST_APPEND(samples) = round(ms * 1e6) / 1e6;
}

void bench_store_median(CaseResult *result) {
    CaseTiming *timing = &result->timing;
    Estimate median = stats_median(timing->samples.items, timing->samples.count, 0.05);
    result->ms = timer_round(median.value);
    timing->low_ms = timer_round(median.low);
    timing->high_ms = timer_round(median.high);
}

static bool measure_frames(const Bench *bench, Timer *timer, CaseResult *result, GError **error) {
    g_auto(NumberList) samples = {0};
    double deadline = clock_ms() + bench->seconds * 1000, ms = 0;
    while (samples.count < MIN_SAMPLES || (samples.count < MAX_SAMPLES && clock_ms() < deadline)) {
        if (!timer_sample(timer, timer_get_batch_size(timer->reply.frame_ms), false, &ms, error))
            return false;
        bench_append_sample(&samples, ms);
    }
    case_timing_assign(&result->timing, &timer->reply.result.timing);
    number_list_assign(&result->timing.samples, &samples);
    bench_store_median(result);
    return true;
}

// A process to each case, so that none inherits another's heap or compiled shaders.
bool bench_time_case(const Bench *bench, const Suite *suite, const Case *test, CaseResult *result,
                     GError **error) {
    g_autoptr(Worker) worker = cases_open_worker(suite, bench->options, error);
    if (!worker)
        return false;
    if (!bench->results->driver)
        bench->results->driver = driver_info_copy(worker_get_driver(worker));
    g_auto(TimingRequest) request = {cases_build_request(suite, test, bench->options),
                                     .counters = true};
    Timer timer = {worker, .options = bench->options};
    if (!(timer_open(&timer, &request, error) && measure_frames(bench, &timer, result, error)) &&
        !*error)
        timer_copy_failure(&timer, result);
    timer_clear(&timer);
    return !*error;
}
