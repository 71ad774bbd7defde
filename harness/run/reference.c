#include "run/reference.h"

#include "run/cases.h"
#include "run/pool.h"

typedef struct {
    const Suite *suite;
    const Options *options;
    RunResults *results;
    GHashTable *replies;
} ReferenceRun;

static void build_request(void *data, guint job, Retry retry, void *request) {
    (void)retry;
    const ReferenceRun *run = data;
    JobRequest *base = request;
    *base = cases_build_request(run->suite, run->suite->cases->pdata[job], run->options);
    base->output_directory = g_canonicalize_filename(run->options->output_directory, NULL);
    string_assign(&base->fault, NULL); // a fault on both sides would hide itself
}

static Retry store_reply(void *data, guint job, void *reply) {
    const ReferenceRun *run = data;
    g_hash_table_insert(run->replies, suite_get_case(run->suite, job)->name,
                        reference_reply_copy(reply));
    return RETRY_NONE;
}

static bool store_driver(void *data, const DriverInfo *driver, GError **error) {
    (void)error;
    RunResults *results = ((ReferenceRun *)data)->results;
    if (!results->baseline_driver)
        results->baseline_driver = driver_info_copy(driver);
    return true;
}

GHashTable *reference_draw(const ComparisonSide *baseline, const GArray *indexes,
                           const Options *options, RunResults *results, GError **error) {
    g_autoptr(GHashTable) replies =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)reference_reply_free);
    g_autofree LaunchPosition *positions = launch_groups_find(baseline->suite, options->set);
    Pool pool = {.worker = baseline->worker,
                 .max_worker_count = options->jobs,
                 .job_type = &job_type_reference,
                 .timeout_seconds = options->timeout_seconds,
                 .interrupt_fd = -1,
                 .order = indexes,
                 .launch_positions = positions,
                 .data = &(ReferenceRun){baseline->suite, options, results, replies},
                 .build_request = build_request,
                 .on_first_reply = store_reply,
                 .on_handshake = store_driver};
    if (pool_run(&pool, error) == POOL_DONE)
        return g_steal_pointer(&replies);
    g_prefix_error(error, "the baseline: ");
    return NULL;
}
