// `bench --against`: alternates frames between two workers, in one fresh pair of them after
// another.
#include <math.h>

#include "base/clock.h"
#include "image/png_file.h"
#include "image/tolerance.h"
#include "perf/bench.h"
#include "perf/paired.h"
#include "perf/timer.h"
#include "run/cases.h"

enum { CANDIDATE, BASELINE };

// Rounds are short, because two setups of a case differ more from each other than frames within
// one do: each lies elsewhere in memory. A quick case is set up several times in a round.
enum { ROUND_MS = 70, MAX_SETUPS = 3, MIN_PAIRS = 2, MAX_PAIRS = 7, MAX_ROUNDS = 200 };

typedef struct {
    const ComparisonSide *side;
    JobRequest request;
    Timer timer;
    NumberList samples;
} Variant;

typedef struct {
    const Bench *bench;
    Variant variants[2];
    CaseResult *result;
    double log_ratios[MAX_ROUNDS];
    size_t round_count;
    int leader; // the variant that goes first in this round
    int failed; // the variant whose timer says why
} Measurement;

// A new process tends to get the memory that the last one left, along with its speed, so the one
// that starts first can be the faster round after round. Each variant leads once in two rounds, in
// a random order.
static void choose_leader(Measurement *measurement) {
    if (measurement->round_count > 0)
        measurement->leader =
            measurement->round_count % 2 ? !measurement->leader : g_random_boolean();
}

// Only the first workers have shaders to add to the cache.
static void stop_workers(Measurement *measurement) {
    for (int turn = 0, index = measurement->leader; turn < 2; turn++, index = !index) {
        Worker *worker = measurement->variants[index].timer.worker;
        if (worker)
            (measurement->round_count > 1 ? worker_kill : worker_request_shutdown)(worker);
    }
    for (int index = 0; index < 2; index++)
        g_clear_pointer(&measurement->variants[index].timer.worker, worker_free);
}

// What only the first round needs: counters, start-up times and the image.
static void record_first_reply(Measurement *measurement, int index) {
    const Timer *timer = &measurement->variants[index].timer;
    const CaseResult *reply = &timer->reply.result;
    CaseResult *result = measurement->result;
    RunResults *results = measurement->bench->results;
    DriverInfo **driver = index == CANDIDATE ? &results->driver : &results->timed_baseline_driver;
    if (!*driver)
        *driver = driver_info_copy(worker_get_driver(timer->worker));
    if (index == CANDIDATE) {
        result->digest = reply->digest;
        record_overlay(&CaseTiming_type, &result->timing, &reply->timing);
        string_assign(&result->images.actual, timer->reply.image);
    } else {
        result->timing.baseline_digest = reply->digest;
        record_assign(POINTER_TYPE(CounterValues), &result->timing.baseline_counters,
                      &reply->timing.counters);
        string_assign(&result->images.expected, timer->reply.image);
    }
}

static bool start_workers(Measurement *measurement, GError **error) {
    for (int turn = 0, index = measurement->leader; turn < 2; turn++, index = !index) {
        Variant *variant = &measurement->variants[index];
        WorkerConfig config = variant->side->worker;
        config.threads = "0"; // rasteriser threads add more noise than the slowdowns sought
        timer_clear(&variant->timer);
        variant->timer.slot = 0;
        if (!(variant->timer.worker = worker_start(&config, error)))
            return false;
    }
    return worker_await_handshake(measurement->variants[CANDIDATE].timer.worker, error) &&
           worker_await_handshake(measurement->variants[BASELINE].timer.worker, error);
}

static bool set_up_variant(Measurement *measurement, int index, GError **error) {
    Variant *variant = &measurement->variants[measurement->failed = index];
    // Both run on one core, wherever the scheduler put the first: cores differ in speed.
    OptionalNumber cpu = measurement->variants[!index].timer.reply.cpu;
    g_auto(TimingRequest) request = {.cpu = wrap_number(unwrap_number(cpu, -1))};
    job_request_assign(&request.base, &variant->request);
    bool is_first = measurement->round_count == 0 && variant->timer.slot == 0;
    if (is_first) {
        request.counters = true;
        request.base.output_directory = g_strdup(measurement->bench->output_directory);
        request.image_role = g_strdup(index == CANDIDATE ? "actual" : "expected");
    }
    if (!timer_open(&variant->timer, &request, error))
        return false;
    if (is_first)
        record_first_reply(measurement, index);
    return true;
}

static bool measure_pair(Measurement *measurement, int first, int frame_count, double *log_ratio,
                         GError **error) {
    Variant *variants = measurement->variants;
    double ms[2] = {0};
    for (int turn = 0; turn < 2; turn++) {
        int index = measurement->failed = (first + turn) % 2;
        if (!timer_sample(&variants[index].timer, frame_count, frame_count > 1, &ms[index], error))
            return false;
    }
    bool use_unshared = variants[CANDIDATE].timer.unshared_ms.value > 0 &&
                        variants[BASELINE].timer.unshared_ms.value > 0;
    for (int index = 0; index < 2; index++) {
        ms[index] = use_unshared ? variants[index].timer.unshared_ms.value : ms[index];
        bench_append_sample(&variants[index].samples, ms[index]);
    }
    *log_ratio = log(ms[CANDIDATE] / ms[BASELINE]);
    return true;
}

// Frames strictly alternate: a variant that went twice in a row would find the caches warm.
static bool measure_setup(Measurement *measurement, int first, double *log_ratio, GError **error) {
    if (!set_up_variant(measurement, first, error) || !set_up_variant(measurement, !first, error))
        return false;
    int frame_count =
        timer_get_batch_size(fmax(measurement->variants[CANDIDATE].timer.reply.frame_ms,
                                  measurement->variants[BASELINE].timer.reply.frame_ms));
    double ratios[MAX_PAIRS];
    size_t pair_count = 0;
    for (double end = clock_ms() + ROUND_MS;
         pair_count < MIN_PAIRS || (pair_count < MAX_PAIRS && clock_ms() < end); pair_count++)
        if (!measure_pair(measurement, first, frame_count, &ratios[pair_count], error))
            return false;
    *log_ratio = stats_quantile(ratios, pair_count, 0.5);
    return true;
}

static bool measure_round(Measurement *measurement, GError **error) {
    choose_leader(measurement);
    if (!start_workers(measurement, error))
        return false;
    double ratios[MAX_SETUPS], start = clock_ms();
    int setup_count = 0;
    do {
        measurement->variants[CANDIDATE].timer.slot = setup_count;
        measurement->variants[BASELINE].timer.slot = setup_count;
        if (!measure_setup(measurement, (measurement->leader + setup_count) % 2,
                           &ratios[setup_count], error))
            return false;
        setup_count++;
    } while (setup_count < MAX_SETUPS && clock_ms() - start < ROUND_MS * setup_count);
    measurement->log_ratios[measurement->round_count++] =
        stats_quantile(ratios, (size_t)setup_count, 0.5);
    return true;
}

static Image *load_image(const Measurement *measurement, const char *relative_path) {
    g_autofree char *path =
        g_build_filename(measurement->bench->output_directory, relative_path, NULL);
    return png_load(path, NULL);
}

static bool has_image_changed(const Measurement *measurement) {
    const CaseResult *result = measurement->result;
    if (digest_equals(result->digest, result->timing.baseline_digest))
        return false;
    g_autoptr(Image) actual = load_image(measurement, result->images.actual);
    g_autoptr(Image) expected = load_image(measurement, result->images.expected);
    if (!actual || !expected || !image_same_size(actual, expected) ||
        actual->bits != expected->bits)
        return true;
    const RunResults *results = measurement->bench->results;
    Tolerance tolerance = tolerance_for_relation(fingerprint_compare(
        &results->timed_baseline_driver->fingerprint, &results->driver->fingerprint));
    g_autofree char *failure_reason =
        compare_images(expected, actual, tolerance,
                       measurement->variants[CANDIDATE].request.spec->settings.tolerance);
    return failure_reason != NULL;
}

static double compute_median_ms(const Variant *variant) {
    return stats_quantile(variant->samples.items, variant->samples.count, 0.5);
}

static void record_estimate(const Measurement *measurement, PairedEstimate estimate) {
    const Bench *bench = measurement->bench;
    CaseResult *result = measurement->result;
    CaseTiming *timing = &result->timing;
    timing->ratio = timer_round(estimate.ratio.value);
    timing->ratio_low = timer_round(estimate.ratio.low);
    timing->ratio_high = timer_round(estimate.ratio.high);
    number_list_assign(&timing->samples, &measurement->variants[CANDIDATE].samples);
    number_list_assign(&timing->baseline_samples, &measurement->variants[BASELINE].samples);
    bench_store_median(result);
    timing->baseline_ms = timer_round(compute_median_ms(&measurement->variants[BASELINE]));
    timing->round_count = (int)measurement->round_count;
    timing->decided = wrap_bool(estimate.verdict != TIMING_INCONCLUSIVE);
    bool changed = has_image_changed(measurement);
    timing->verdict = changed ? TIMING_CHANGED : estimate.verdict;
    if (estimate.verdict == TIMING_SLOWER)
        case_result_fail(result, CAUSE_TIME, "%.1f%% slower%s", (estimate.ratio.value - 1) * 100,
                         changed ? ", and the image has changed" : "");
    if (estimate.verdict == TIMING_INCONCLUSIVE && !bench->options->allow_inconclusive)
        case_result_fail(
            result, CAUSE_TIME,
            "inconclusive: %zu rounds cannot rule out a slowdown of %g%% (time ratio %.3f to "
            "%.3f); raise --seconds or --threshold, or pass --allow-inconclusive",
            measurement->round_count, bench->threshold * 100, estimate.ratio.low,
            estimate.ratio.high);
}

static void record_baseline_failure(const Measurement *measurement) {
    const Options *options = measurement->bench->options;
    const CaseResult *reply = &measurement->variants[BASELINE].timer.reply.result;
    CaseResult *result = measurement->result;
    const char *reason = case_result_get_message(reply);
    string_assign(&result->log, reply->log);
    bool lacks_feature = reply->status == STATUS_SKIP && options_have_baseline_driver(options);
    if (lacks_feature || !comparison_fail_broken_baseline(options, reason, result)) {
        result->status = STATUS_SKIP;
        string_format(&result->message, "in the baseline: %s", reason);
    }
}

// A change that makes a case require more than the driver has would take it out of the comparison,
// so the baseline must skip it too.
static void record_candidate_skip(Measurement *measurement, GError **error) {
    const Options *options = measurement->bench->options;
    CaseResult *result = measurement->result;
    bool baseline_draws =
        start_workers(measurement, error) && set_up_variant(measurement, BASELINE, error);
    stop_workers(measurement);
    if (*error)
        return;
    if (baseline_draws && !options_have_baseline_driver(options)) {
        result->timing.verdict = TIMING_MISSING;
        case_result_fail(result, CAUSE_ERROR, "only the baseline can draw this case");
    } else if (!baseline_draws) {
        const CaseResult *reply = &measurement->variants[BASELINE].timer.reply.result;
        cases_fail_if_untested(measurement->variants[CANDIDATE].side->suite, result);
        if (reply->status != STATUS_SKIP)
            comparison_fail_broken_baseline(options, case_result_get_message(reply), result);
    }
}

static void record_failure(Measurement *measurement, GError **error) {
    measurement->result->timing.verdict = TIMING_INCONCLUSIVE;
    if (measurement->failed == BASELINE) {
        record_baseline_failure(measurement);
        return;
    }
    timer_copy_failure(&measurement->variants[CANDIDATE].timer, measurement->result);
    if (measurement->result->status == STATUS_SKIP)
        record_candidate_skip(measurement, error);
}

static bool measure_until_decided(Measurement *measurement, unsigned case_count, GError **error) {
    double start = clock_ms(), budget = measurement->bench->seconds * 1000;
    for (bool is_extended = false;;) {
        bool ok = measure_round(measurement, error);
        stop_workers(measurement);
        if (!ok)
            return false;
        size_t rounds = measurement->round_count;
        PairedEstimate estimate = paired_estimate_ratio(measurement->log_ratios, rounds,
                                                        measurement->bench->threshold, case_count);
        double after_next = (clock_ms() - start) * (double)(rounds + 1) / (double)rounds;
        bool budget_applies = rounds >= PAIRED_MIN_ROUNDS;
        if (budget_applies && after_next > budget && !is_extended &&
            estimate.verdict == TIMING_INCONCLUSIVE) {
            is_extended = true;
            budget = paired_extend_budget(
                budget, fmax(compute_median_ms(&measurement->variants[CANDIDATE]),
                             compute_median_ms(&measurement->variants[BASELINE])));
        }
        // "Slower" ends the extension only when significant: each further look could be a false
        // alarm.
        bool excludes_slowdown =
            estimate.verdict == TIMING_SAME || estimate.verdict == TIMING_FASTER;
        if (estimate.is_significant || rounds == MAX_ROUNDS || (is_extended && excludes_slowdown) ||
            (budget_applies && after_next > budget)) {
            record_estimate(measurement, estimate);
            return true;
        }
    }
}

static Variant create_variant(const ComparisonSide *side, const char *name,
                              const Options *options) {
    return (Variant){side,
                     cases_build_request(side->suite, comparison_find_case(side, name), options),
                     .timer.options = options};
}

bool bench_compare_case(const Bench *bench, const Comparison *comparison, CaseResult *result,
                        GError **error) {
    if (!comparison_find_case(&comparison->candidate, result->name)) {
        result->timing.verdict = TIMING_MISSING;
        case_result_fail(result, CAUSE_ERROR, "only the baseline has this case");
        return true;
    }
    if (!comparison_find_case(&comparison->baseline, result->name)) {
        const char *reason = comparison_explain_missing_case(comparison, result->name);
        bool failed = reason && comparison_fail_broken_baseline(bench->options, reason, result);
        result->timing.verdict = failed ? TIMING_INCONCLUSIVE : TIMING_NEW;
        return true;
    }
    Options without_fault = *bench->options;
    without_fault.fault = NULL; // a fault on both sides would hide itself
    Measurement measurement = {
        bench,
        {create_variant(&comparison->candidate, result->name, bench->options),
         create_variant(&comparison->baseline, result->name, &without_fault)},
        .result = result};
    if (!measure_until_decided(&measurement, comparison->names->len, error) && !*error)
        record_failure(&measurement, error);
    for (Variant *variant = measurement.variants; variant < measurement.variants + 2; variant++) {
        job_request_clear(&variant->request);
        timer_clear(&variant->timer);
        number_list_clear(&variant->samples);
    }
    return !*error;
}
