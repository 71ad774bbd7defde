#include "run/cases.h"

#include "run/run.h"
#include "suite/plugin.h"

JobRequest cases_build_request(const Suite *suite, const Case *test, const Options *options) {
    return (JobRequest){.spec = suite_build_case_spec(suite, test, options->set, NULL),
                        .fault = g_strdup(options->fault)};
}

static Suite *open_suite(const char *path, char *const *patterns, bool one, const Options *options,
                         GError **error) {
    g_autoptr(Suite) suite = suite_open(path, error);
    if (!suite || !suite_select(suite, patterns, error))
        return NULL;
    const Case *first = suite->cases->pdata[0];
    if (one && suite->cases->len > 1) {
        error_set(error, "'%s' matches %u cases; name one, such as %s", *patterns,
                  suite->cases->len, first->name);
        return NULL;
    }
    // A `--set` that suits the schema for one case suits it for all.
    g_autoptr(CaseSpec) spec = suite_build_case_spec(suite, first, options->set, error);
    return spec && plugin_prepare(suite, options->jobs, error) ? g_steal_pointer(&suite) : NULL;
}

Suite *cases_open(const char *path, char *const *patterns, const Options *options, GError **error) {
    return open_suite(path, patterns, false, options, error);
}

Suite *cases_open_one(const char *path, const char *name, const Options *options, GError **error) {
    return open_suite(path, (char *const[]){(char *)name, NULL}, true, options, error);
}

WorkerConfig cases_get_worker_config(const Suite *suite, const Options *options) {
    WorkerConfig config = run_get_worker_config(options);
    config.directory = suite->root;
    return config;
}

Worker *cases_open_worker(const Suite *suite, const Options *options, GError **error) {
    WorkerConfig config = cases_get_worker_config(suite, options);
    return worker_open(&config, error);
}

bool cases_has_golden(const Suite *suite, const char *name) {
    g_autofree char *directory = g_build_filename(suite->root, "golden", NULL);
    g_autofree char *relative = golden_format_path(name, NULL);
    g_autofree char *path = transaction_resolve(directory, relative);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void cases_fail_if_untested(const Suite *suite, CaseResult *result) {
    if (result->status == STATUS_SKIP && !digest_is_set(result->digest) &&
        !cases_has_golden(suite, result->name))
        case_result_fail(
            result, CAUSE_GOLDEN,
            "this driver cannot draw the case and it has no golden, so it has never been "
            "tested; approve it on a driver that can, or list it in --skips");
}

GoldenStore *cases_open_goldens(const Suite *suite, GError **error) {
    g_autoptr(GoldenStore) store = golden_open(suite, false, error);
    for (guint i = 0; store && i < suite->cases->len; i++)
        if (!golden_load_index(store, suite_get_case(suite, i)->technique->name, error))
            return NULL;
    return g_steal_pointer(&store);
}
