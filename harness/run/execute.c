// run_execute(): selects the shard's cases, takes what the journal has, and runs the rest.
#include <unistd.h>

#include "base/interrupt.h"
#include "run/durations.h"
#include "run/identity.h"
#include "run/resume.h"
#include "run/retry.h"
#include "run/schedule.h"

typedef struct {
    CaseResult *result;
    bool is_finished; // and else it awaits its second attempt
    Digest request;
} Progress;

typedef struct {
    Run *run;
    const Plan *plan;
    Progress *cases;
    GArray *to_run, *to_repeat;
    bool has_journal; // a single case leaves nothing to resume
} Execution;

static void build_request(void *data, guint job, Retry retry, void *request) {
    const Execution *execution = data;
    const Plan *plan = execution->plan;
    JobRequest *base = request;
    plan->build_request(plan->data, job, request);
    if (execution->has_journal && !digest_is_set(execution->cases[job].request))
        execution->cases[job].request = identity_hash_request(plan->job_type->request_type, base);
    if (retry == RETRY_NONE)
        base->output_directory = g_strdup(output_get_path(execution->run->output));
    base->digest_only = retry == RETRY_DIGEST;
}

static void finish_case(const Execution *execution, guint job) {
    Progress *progress = &execution->cases[job];
    if (execution->plan->finish_case)
        execution->plan->finish_case(execution->plan->data, job, progress->result);
    run_report_case(execution->run, progress->result);
    progress->is_finished = true;
}

static void advance_case(const Execution *execution, guint job, Retry next) {
    const Progress *progress = &execution->cases[job];
    if (execution->has_journal && next != RETRY_WHOLE)
        resume_store_case(execution->run, &(JournalCase){progress->request, next == RETRY_DIGEST,
                                                         progress->result});
    if (next == RETRY_NONE)
        finish_case(execution, job);
}

static Retry on_first_reply(void *data, guint job, void *reply) {
    const Execution *execution = data;
    const Plan *plan = execution->plan;
    CaseResult *result = execution->cases[job].result = case_result_copy(reply);
    case_result_set_name(result, plan->names->pdata[job]);
    Retry retry =
        plan->no_retry || expectations_is_known_failure(execution->run->expectations, result)
            ? RETRY_NONE
            : retry_choose(result, plan->repeat_all);
    advance_case(execution, job, retry);
    return retry;
}

static void on_second_reply(void *data, guint job, Retry retry, void *reply) {
    const Execution *execution = data;
    retry_combine(execution->cases[job].result, retry, reply);
    advance_case(execution, job, RETRY_NONE);
}

static bool on_handshake(void *data, const DriverInfo *driver, GError **error) {
    const Execution *execution = data;
    if (driver && execution->has_journal && !execution->run->results->driver)
        resume_store_driver(execution->run, driver);
    return run_record_driver(execution->run, driver, error);
}

// The cases of this shard, and digests of the work as a whole.
typedef struct {
    GArray *jobs, *skipped; // those in --skips are apart
    Digest names, files;
} Selection;

static void selection_clear(Selection *selection) {
    g_clear_pointer(&selection->jobs, g_array_unref);
    g_clear_pointer(&selection->skipped, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

static Selection select_cases(const Run *run, const GPtrArray *names, bool has_journal) {
    ShardInfo *shard = run->results->shard;
    g_autofree int *owners = shard ? schedule_shards(names, run->durations, shard->count) : NULL;
    Selection selection = {.jobs = g_array_new(false, false, sizeof(guint)),
                           .skipped = g_array_new(false, false, sizeof(guint))};
    for (guint i = 0; i < names->len; i++) {
        digest_add(&selection.names, names->pdata[i]);
        if (shard && owners[i] != shard->index)
            continue;
        bool is_skipped = expectations_is_skipped(run->expectations, names->pdata[i]);
        g_array_append_val(is_skipped ? selection.skipped : selection.jobs, i);
    }
    if (run->results->suite_root && (shard || has_journal))
        selection.files = identity_hash_suite(run->results->suite_root, names);
    if (shard) {
        shard->names = selection.names;
        shard->files = selection.files;
        shard->division = digest_bytes(owners, names->len * sizeof *owners, 0);
        shard->case_count = wrap_number(selection.jobs->len + selection.skipped->len);
    }
    return selection;
}

static CaseResult *create_skipped_result(const char *name) {
    CaseResult *result = case_result_new(name);
    result->status = STATUS_SKIP;
    string_assign(&result->message, "listed in --skips");
    return result;
}

GArray *run_select_cases(Run *run, GPtrArray *names) {
    g_auto(Selection) selection = select_cases(run, names, false);
    for (guint i = 0; i < selection.skipped->len; i++)
        run_add_case(
            run, create_skipped_result(names->pdata[g_array_index(selection.skipped, guint, i)]));
    return g_steal_pointer(&selection.jobs);
}

static void report_skipped(const Execution *execution, const GArray *skipped) {
    for (guint i = 0; i < skipped->len; i++) {
        guint job = g_array_index(skipped, guint, i);
        CaseResult *result = create_skipped_result(execution->plan->names->pdata[job]);
        execution->cases[job] = (Progress){result, .is_finished = true};
        console_print_case(execution->run->console, result);
    }
}

// Sorts the jobs into those to run, to repeat and to finish; the last two get their result.
static bool load_journal(Execution *execution, const GArray *jobs, GArray *done, GError **error) {
    g_autoptr(GHashTable) verified = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        guint job = g_array_index(jobs, guint, i);
        JournalCase entry = {0};
        if (execution->run->is_resume_pending &&
            !resume_load_case(execution->run, execution->plan, job, verified, &entry, error))
            return false;
        execution->cases[job].result = entry.result;
        GArray *list = !entry.result       ? execution->to_run
                       : entry.unconfirmed ? execution->to_repeat
                                           : done;
        g_array_append_val(list, job);
    }
    return true;
}

static bool prepare_cases(Execution *execution, GError **error) {
    Run *run = execution->run;
    const Plan *plan = execution->plan;
    g_auto(Selection) selection = select_cases(run, plan->names, execution->has_journal);
    g_autoptr(GArray) done = g_array_new(false, false, sizeof(guint));
    if ((execution->has_journal &&
         !resume_check_plan(run, plan, selection.names, selection.files, error)) ||
        (plan->prepare && !plan->prepare(plan->data, selection.jobs, error)) ||
        !load_journal(execution, selection.jobs, done, error))
        return false;
    if (run->is_resume_pending) {
        run->is_resume_pending = false;
        notice("resuming: %u of %u cases are done", done->len, selection.jobs->len);
        if (!output_resume(run->output, run->results, error))
            return false;
    }
    console_expect_cases(run->console, selection.jobs->len + selection.skipped->len);
    report_skipped(execution, selection.skipped);
    for (guint i = 0; i < done->len; i++)
        finish_case(execution, g_array_index(done, guint, i));
    return true;
}

static PoolStatus run_pool(Execution *execution, GError **error) {
    const Options *options = execution->run->options;
    const Suite *suite = execution->plan->suite;
    g_autofree LaunchPosition *positions = suite ? launch_groups_find(suite, options->set) : NULL;
    interrupt_defer();
    Pool pool = {.worker = run_get_worker_config(options),
                 .max_worker_count = options->jobs,
                 .job_type = execution->plan->job_type,
                 .timeout_seconds = options->timeout_seconds,
                 .interrupt_fd = interrupt_watch(),
                 .order = execution->to_run,
                 .to_repeat = execution->to_repeat,
                 .launch_positions = positions,
                 .data = execution,
                 .build_request = build_request,
                 .on_first_reply = on_first_reply,
                 .on_second_reply = on_second_reply,
                 .on_handshake = on_handshake};
    pool.worker.program = execution->plan->program;
    pool.worker.directory = execution->plan->directory;
    pool.worker.without_gl = execution->plan->without_gl;
    PoolStatus status = pool_run(&pool, error);
    close(pool.interrupt_fd);
    return status;
}

// A run that stops early still reports the first attempt of a case that awaited its second.
static void collect_results(const Execution *execution) {
    for (guint i = 0; i < execution->plan->names->len; i++) {
        Progress *progress = &execution->cases[i];
        if (!progress->result)
            continue;
        if (!progress->is_finished) {
            progress->result->unconfirmed = true;
            finish_case(execution, i);
        }
        run_results_append_case(execution->run->results, progress->result);
    }
}

static char *format_durations_key(const Run *run) {
    g_autofree char *directory =
        run->results->suite_root ? g_strdup(run->results->suite_root) : g_get_current_dir();
    return g_strjoin("\n", run->results->command, directory, run->options->driver, NULL);
}

bool run_execute(Run *run, const Plan *plan, GError **error) {
    g_autofree Progress *cases = g_new0(Progress, plan->names->len + 1);
    g_autoptr(GArray) to_run = g_array_new(false, false, sizeof(guint));
    g_autoptr(GArray) to_repeat = g_array_new(false, false, sizeof(guint));
    bool has_journal = plan->names->len > 1 || run->is_resume_pending;
    Execution execution = {run, plan, cases, to_run, to_repeat, has_journal};
    if (!prepare_cases(&execution, error)) {
        for (guint i = 0; i < plan->names->len; i++)
            case_result_free(cases[i].result);
        return false;
    }

    g_autofree char *key = format_durations_key(run);
    bool order_matters = run->options->jobs > 1 && to_run->len > (guint)run->options->jobs;
    g_autoptr(GHashTable) cached = order_matters ? durations_load_cached(key) : NULL;
    if (run->options->shuffle_seed)
        schedule_shuffle(to_run, run->options->shuffle_seed);
    else if (order_matters)
        schedule_longest_first(to_run, plan->names, run->durations ? run->durations : cached);

    PoolStatus status = run_pool(&execution, error);
    run->interrupted |= status == POOL_INTERRUPTED;
    collect_results(&execution);
    if (cached)
        durations_update_cache(key, cached, run->results);
    return status != POOL_FAILED;
}
