#include "run/run.h"

#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "report/outputs.h"
#include "results/conclude.h"
#include "run/durations.h"
#include "run/internal.h"

enum { EXIT_INTERRUPTED = 128 + SIGINT, LARGE_RUN_CASES = 5000 };

static void run_free(Run *run) {
    g_clear_pointer(&run->journal, journal_free);
    g_clear_pointer(&run->durations, g_hash_table_unref);
    g_clear_pointer(&run->expectations, expectations_free);
    g_clear_pointer(&run->output, output_free);
    console_free(run->console);
    run_results_free(run->results);
    g_free(run);
}

static StringList copy_words(char *const *words) {
    StringList list = {0};
    for (; words && *words; words++)
        string_list_append(&list, *words);
    return list;
}

static void record_options(const Run *run) {
    const Options *options = run->options;
    RunOptions *stored = &run->results->options;
    *stored = (RunOptions){.set = copy_words(options->set),
                           .env = copy_words(options->env_given),
                           .against_env = copy_words(options->against_env_given),
                           .allow_broken_baseline = copy_words(options->allow_broken_baseline),
                           .allow_inconclusive = options->allow_inconclusive,
                           .fault = g_strdup(options->fault),
                           .against = g_strdup(options->against),
                           .against_driver = g_strdup(options->against_driver),
                           .timeout_seconds = wrap_number(options->timeout_seconds)};
    value_map_assign(&stored->command_options, &options->command_options);
    if (run->expectations)
        stored->expectations = expectations_get_digest(run->expectations);
    if (options->shard_count) {
        run->results->shard = g_new(ShardInfo, 1);
        *run->results->shard = (ShardInfo){options->shard_index, .count = options->shard_count};
    }
}

// These may be files of the last run, so they are read before the directory is cleared.
static bool read_inputs(Run *run, GError **error) {
    const Options *options = run->options;
    run->expectations =
        expectations_read(options->baseline, options->skips, options->flakes, error);
    if (run->expectations && options->durations)
        run->durations = durations_read(options->durations, error);
    return run->expectations && (run->durations || !options->durations);
}

static bool open_output(Run *run, GError **error) {
    const Options *options = run->options;
    run->output = output_open(options->output_directory, error);
    run->journal = run->output ? journal_open(run->output, options->resume, error) : NULL;
    if (!run->journal)
        return false;
    run->is_resume_pending = journal_has_previous_run(run->journal);
    if (!read_inputs(run, error))
        return false;
    record_options(run);
    if (options->resume && !run->is_resume_pending)
        notice("%s holds no interrupted run, so every case runs", options->output_directory);
    return run->is_resume_pending || output_reset(run->output, run->results, error);
}

Run *run_begin(const char *command, const Options *options, GError **error) {
    Run *run = g_new(Run, 1);
    *run = (Run){.options = options,
                 .results = run_results_new(command),
                 .console = console_new(options->json ? stderr : stdout, options->output_directory),
                 .started_ms = clock_ms()};
    if (open_output(run, error))
        return run;
    run_free(run);
    return NULL;
}

RunResults *run_get_results(Run *run) {
    return run->results;
}

bool run_is_interrupted(Run *run) {
    run->interrupted |= interrupt_is_pending();
    return run->interrupted;
}

WorkerConfig run_get_worker_config(const Options *options) {
    return (WorkerConfig){.driver = options->driver, .env = &options->env};
}

bool run_record_driver(Run *run, const DriverInfo *driver, GError **error) {
    if (driver && !run->results->driver) {
        run->results->driver = driver_info_copy(driver);
        console_print_driver(run->console, driver);
    }
    return !driver ||
           fingerprint_equals(&run->results->driver->fingerprint, &driver->fingerprint) ||
           FAIL(error, "the driver changed during the run");
}

void run_report_case(Run *run, CaseResult *result) {
    expectations_apply(run->expectations, result);
    console_print_case(run->console, result);
}

void run_add_case(Run *run, CaseResult *result) {
    if (result->orphan && run->options->shard_index > 1) {
        case_result_free(result);
        return;
    }
    console_expect_cases(run->console, 1);
    run_report_case(run, result);
    run_results_append_case(run->results, result);
}

void run_fail_orphan(Run *run, const char *name, Cause cause, const char *message) {
    CaseResult *result = case_result_new(name);
    case_result_fail(result, cause, "%s", message);
    result->orphan = true;
    run_add_case(run, result);
}

int run_end(Run *run, const GError *error) {
    RunResults *results = run->results;
    if (error && run_is_interrupted(run))
        error = NULL; // it only says that a wait was cut short
    if (error)
        string_assign(&results->error, error->message);
    results->complete = !error && !run->interrupted;
    results->seconds = wrap_number(round(clock_ms() - run->started_ms) / 1000);
    results_conclude(results);
    if (results->cases.count > LARGE_RUN_CASES)
        malloc_trim(0); // the command has freed its suite; make room for the outputs
    g_autoptr(GError) write_error = NULL;
    if (!(run->is_resume_pending && error) && !outputs_write(run->output, results, &write_error) &&
        !error) {
        results->complete = false;
        string_assign(&results->error, write_error->message);
    }
    if (results->complete)
        journal_remove(run->journal);
    console_print_summary(run->console, results);
    if (results->error)
        notice("%s", results->error);
    if (run->options->json)
        console_print_results_json(results);
    int status = run->interrupted ? EXIT_INTERRUPTED : (int)results_get_exit_status(results);
    run_free(run);
    return status;
}
