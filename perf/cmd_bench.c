#include <math.h>

#include "base/interrupt.h"
#include "cli/application_call.h"
#include "perf/bench.h"
#include "perf/counter_baseline.h"
#include "report/bench.h"
#include "run/cases.h"

typedef struct {
    double seconds, percent;     // NAN where not given
    char *gate_path, *save_path; // files of counters
} BenchOptions;

// Once everything is built, Ctrl-C waits for the results so far to be written.
static GArray *begin_timing(Run *run, const Suite *suite, GPtrArray *names) {
    string_assign(&run_get_results(run)->suite_root, suite->root);
    interrupt_defer();
    return run_select_cases(run, names);
}

// `names` are all the cases of the suite.
static void handle_orphans(Run *run, CounterBaseline *baseline, GPtrArray *names, bool is_saving) {
    const DriverInfo *driver = run_get_results(run)->driver; // an empty shard has none
    g_autoptr(GPtrArray) orphans =
        driver ? counter_baseline_remove_orphans(baseline, driver, names) : NULL;
    for (guint i = 0; orphans && !is_saving && i < orphans->len; i++)
        run_fail_orphan(run, orphans->pdata[i], CAUSE_COUNTERS,
                        "counters without a case; --save-counters removes them");
}

static bool time_suite(Run *run, const Call *call, const Bench *bench, const BenchOptions *own,
                       GError **error) {
    const char *path = own->save_path ? own->save_path : own->gate_path;
    g_auto(CounterBaseline) baseline = {0};
    if (path && !counter_baseline_read(&baseline, path, own->save_path != NULL, error))
        return false;
    g_autoptr(Suite) suite =
        cases_open(call->options.suite, call->arguments, &call->options, error);
    if (!suite)
        return false;
    g_autoptr(GPtrArray) names = suite_case_names(suite);
    g_autoptr(GArray) indexes = begin_timing(run, suite, names);
    for (guint i = 0; i < indexes->len; i++) {
        const Case *test = suite_get_case(suite, g_array_index(indexes, guint, i));
        g_autoptr(CaseResult) result = case_result_new(test->name);
        if (!bench_time_case(bench, suite, test, result, error))
            return false;
        cases_fail_if_untested(suite, result);
        if (own->save_path)
            counter_baseline_update(&baseline, bench->results->driver, result);
        else if (own->gate_path)
            counter_baseline_check(&baseline, bench->results->driver, result);
        run_add_case(run, g_steal_pointer(&result));
    }
    if (path && suite->whole)
        handle_orphans(run, &baseline, names, own->save_path != NULL);
    return !own->save_path || counter_baseline_write(&baseline, own->save_path, error);
}

static bool compare_with_baseline(Run *run, const Call *call, const Bench *bench, GError **error) {
    g_autoptr(Comparison) comparison = comparison_open(call->arguments, &call->options, error);
    if (!comparison)
        return false;
    bench->results->slowdown_threshold = wrap_number(bench->threshold);
    g_autoptr(GArray) indexes = begin_timing(run, comparison->candidate.suite, comparison->names);
    for (guint i = 0; i < indexes->len; i++) {
        g_autoptr(CaseResult) result =
            case_result_new(comparison->names->pdata[g_array_index(indexes, guint, i)]);
        if (!bench_compare_case(bench, comparison, result, error))
            return false;
        run_add_case(run, g_steal_pointer(&result));
    }
    return true;
}

static void bench_cases(Run *run, const Call *call, void *data, GError **error) {
    const BenchOptions *own = data;
    const Options *options = &call->options;
    bool has_baseline = options_have_baseline(options);
    double default_seconds = has_baseline ? 4.5 : 0.5;
    g_autofree char *output_directory = g_canonicalize_filename(options->output_directory, NULL);
    Bench bench = {options, output_directory, isnan(own->seconds) ? default_seconds : own->seconds,
                   isnan(own->percent) ? 0.02 : own->percent / 100, run_get_results(run)};
    if (has_baseline ? compare_with_baseline(run, call, &bench, error)
                     : time_suite(run, call, &bench, own, error))
        bench_print(options->json ? stderr : stdout, bench.results);
}

static int run_bench(Call *call, GError **error) {
    g_autofree char *gate = NULL;
    g_autofree char *save = NULL;
    double seconds = NAN, percent = NAN;
    const GOptionEntry entries[] = {
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds,
         "Time for each case (default: 0.5, or 4.5 in a comparison; more if undecided)", "S"},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &percent,
         "The slowdown that fails a comparison (default: 2)", "PERCENT"},
        {"counters", 0, 0, G_OPTION_ARG_FILENAME, &gate,
         "Fail when a counter is above this baseline", "FILE"},
        {"save-counters", 0, 0, G_OPTION_ARG_FILENAME, &save, "Store the counters in this baseline",
         "FILE"},
        {0}};
    if (!command_parse(call, entries, error) || !call_reject_application(call, error))
        return EXIT_BAD_INPUT;
    const Options *options = &call->options;
    bool against = options_have_baseline(options);
    if (against + (gate != NULL) + (save != NULL) > 1)
        error_set(error, "a comparison, --counters and --save-counters exclude each other");
    else if (save && (options->set || options->fault))
        error_set(error, "counters from a run with --set or --fault cannot be a baseline");
    else if (!against && !isnan(percent))
        error_set(error,
                  "--threshold gates nothing without --against, --against-driver or --against-env");
    else if (!against && options->allow_inconclusive)
        error_set(error, "--allow-inconclusive needs --against, --against-driver or --against-env");
    else if (percent <= 0 || isinf(percent))
        error_set(error, "--threshold must be a percentage above 0");
    else if (seconds < 0)
        error_set(error, "--seconds must be 0 or more");
    BenchOptions own = {seconds, percent, gate, save};
    return *error ? EXIT_BAD_INPUT : command_run(call, bench_cases, &own, error);
}

const Command command_bench = {
    .name = "bench",
    .arguments = "[PATTERN...]",
    .summary = "Time cases, or gate on a paired comparison with another checkout",
    .help = "A comparison alternates frames between the two sides in several fresh processes, and\n"
            "fails on a slowdown, on a case that cannot rule one out, on a missing case, and on a\n"
            "case that the baseline cannot draw.\n\n"
            "Examples:\n"
            "  glassay bench deferred\n"
            "  glassay bench --against ../main\n"
            "  glassay bench mirror --against-driver zink\n"
            "  glassay bench --save-counters counters.json\n"
            "  glassay bench --counters counters.json\n",
    .max_arguments = -1,
    .options = OPTIONS_DRAW | OPTION_OUT | OPTION_SHARD | OPTION_SKIPS | OPTION_AGAINST |
               OPTION_AGAINST_DRIVER | OPTION_INCONCLUSIVE,
    .writes_results = true,
    .program_role = PROGRAM_AS_CASE,
    .run = run_bench,
};
