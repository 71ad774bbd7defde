#include "run/comparison.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/paths.h"
#include "driver/environment.h"
#include "run/cases.h"
#include "run/path_variables.h"
#include "suite/plugin.h"

static bool is_another_checkout(const Suite *suite) {
    g_autofree char *api = g_build_filename(suite->root, "harness/include/glassay/glassay.h", NULL);
    g_autofree char *own_api = paths_installed("include/glassay/glassay.h");
    g_autofree char *real = realpath(api, NULL);
    g_autofree char *own_real = realpath(own_api, NULL);
    return real && g_strcmp0(real, own_real) != 0;
}

static bool use_own_build(Suite *suite, GError **error) {
    // The settings of a make that called glassay are not for this one.
    g_auto(GStrv) env =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "MAKEFLAGS"), "MAKELEVEL");
    const char *words[] = {"make", "--silent", "BUILD=build", NULL};
    g_autofree char *log = NULL;
    int status = 0;
    if (!g_spawn_sync(suite->root, (char **)words, env,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log,
                      &status, error))
        return false;
    if (status != 0)
        return FAIL(error, "%s does not build:\n%s", suite->root, g_strchomp(log));
    g_autofree char *tree = g_build_filename(suite->root, "build", NULL);
    return suite_use_tree(suite, tree, error);
}

static bool open_side(ComparisonSide *side, const char *path, char *const *patterns,
                      const Options *options, GError **error) {
    Suite *suite = side->suite = suite_open(path, error);
    if (!suite || (is_another_checkout(suite) && !use_own_build(suite, error)) ||
        !suite_select_any(suite, patterns, error) || !plugin_prepare(suite, options->jobs, error))
        return false;
    side->program = g_build_filename(suite->tree, "bin", "glassay", NULL);
    side->worker.program = side->program;
    side->worker.env = &side->env;
    side->worker.directory = suite->root;
    side->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < suite->cases->len; i++)
        g_hash_table_insert(side->by_name, ((Case *)suite->cases->pdata[i])->name,
                            suite->cases->pdata[i]);
    g_autoptr(CaseSpec) spec =
        suite->cases->len
            ? suite_build_case_spec(suite, suite->cases->pdata[0], options->set, error)
            : NULL;
    return spec || suite->cases->len == 0;
}

static bool list_names(Comparison *comparison, char *const *patterns, GError **error) {
    g_ptr_array_extend_and_steal(comparison->names, suite_case_names(comparison->candidate.suite));
    for (guint i = 0; i < comparison->baseline.suite->cases->len; i++) {
        char *name = ((Case *)comparison->baseline.suite->cases->pdata[i])->name;
        if (!comparison_find_case(&comparison->candidate, name))
            g_ptr_array_add(comparison->names, name);
    }
    for (; patterns && *patterns; patterns++) {
        bool matched = false;
        for (guint i = 0; i < comparison->names->len && !matched; i++)
            matched = suite_pattern_matches(*patterns, comparison->names->pdata[i]);
        if (!matched)
            return FAIL(error, "no case of the candidate or the baseline matches '%s'", *patterns);
    }
    return comparison->names->len > 0 || FAIL(error, "neither suite has a case");
}

static bool stat_techniques(const ComparisonSide *side, struct stat *status) {
    g_autofree char *path = g_build_filename(side->suite->root, "techniques", NULL);
    return stat(path, status) == 0;
}

// By inode, which also sees through a bind mount and a link to techniques/ alone.
static bool have_same_suite(const Comparison *comparison) {
    struct stat candidate, baseline;
    return stat_techniques(&comparison->candidate, &candidate) &&
           stat_techniques(&comparison->baseline, &baseline) &&
           candidate.st_dev == baseline.st_dev && candidate.st_ino == baseline.st_ino;
}

// The baseline sets every variable that the candidate sets.
static bool have_same_environment(const Comparison *comparison) {
    g_auto(StringMap) candidate = {0};
    g_auto(StringMap) baseline = {0};
    string_map_assign(&candidate, &comparison->candidate.env);
    string_map_assign(&baseline, &comparison->baseline.env);
    path_variables_resolve(&candidate, NULL); // starting a worker reports a failure
    path_variables_resolve(&baseline, NULL);
    LIST_EACH (variable, &baseline) {
        const char *value = string_map_get(&candidate, variable->key);
        if (g_strcmp0(variable->value, value ? value : g_getenv(variable->key)) != 0)
            return false;
    }
    return true;
}

// One spelling for each driver. Only a worker can tell which one is the default.
static char *resolve_driver_name(const ComparisonSide *side, GError **error) {
    const char *name = side->worker.driver;
    if (name && g_str_has_prefix(name, "gpu"))
        return g_strdup_printf("gpu:%ld", name[3] ? strtol(name + strlen("gpu:"), NULL, 10) : 0);
    if (name)
        return g_strdup(name);
    g_autoptr(Worker) worker = worker_open(&side->worker, error);
    return worker ? g_strdup(worker_get_driver(worker)->name) : NULL;
}

static bool check_sides_differ(const Comparison *comparison, const Options *options,
                               GError **error) {
    if (options->fault || !have_same_suite(comparison) || !have_same_environment(comparison))
        return true;
    if (options->against_driver) {
        g_autofree char *candidate = resolve_driver_name(&comparison->candidate, error);
        if (!candidate)
            return false;
        g_autofree char *baseline = resolve_driver_name(&comparison->baseline, error);
        if (g_strcmp0(candidate, baseline) != 0)
            return true;
    }
    return FAIL(error,
                "the candidate and the baseline are the same suite (%s), driver and environment, "
                "so the comparison would verify nothing; name another checkout with --against, or "
                "another driver with --against-driver or --against-env",
                comparison->candidate.suite->root);
}

Comparison *comparison_open(char *const *patterns, const Options *options, GError **error) {
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);
    comparison->names = g_ptr_array_new();
    string_map_assign(&comparison->candidate.env, &options->env);
    string_map_assign(&comparison->baseline.env, &options->env);
    comparison->candidate.worker.driver = options->driver;
    comparison->baseline.worker.driver =
        options->against_driver ? options->against_driver : options->driver;
    bool ok = environment_parse(options->against_env_given, &comparison->baseline.env, error) &&
              open_side(&comparison->candidate, options->suite, patterns, options, error) &&
              // Not the baseline's, or the change that repairs one could never pass.
              suite_check_strays(comparison->candidate.suite, patterns, error) &&
              open_side(&comparison->baseline, options->against ? options->against : options->suite,
                        patterns, options, error) &&
              check_sides_differ(comparison, options, error) &&
              list_names(comparison, patterns, error);
    return ok ? g_steal_pointer(&comparison) : NULL;
}

static void side_clear(ComparisonSide *side) {
    g_clear_pointer(&side->by_name, g_hash_table_unref);
    g_clear_pointer(&side->suite, suite_free);
    g_free(side->program);
    string_map_clear(&side->env);
}

void comparison_free(Comparison *comparison) {
    side_clear(&comparison->candidate);
    side_clear(&comparison->baseline);
    g_ptr_array_unref(comparison->names);
    g_free(comparison);
}

const Case *comparison_find_case(const ComparisonSide *side, const char *name) {
    return g_hash_table_lookup(side->by_name, name);
}

// Git stores no empty directory, so in a checkout one is an uninitialised submodule.
static bool is_empty_directory(const char *path) {
    g_autoptr(GPtrArray) names = file_list(path, NULL);
    return names && names->len == 0;
}

static char *get_technique_path(const ComparisonSide *side, const char *parent,
                                const char *case_name) {
    g_autofree char *technique = g_path_get_dirname(case_name);
    return g_build_filename(side->suite->root, parent, technique, NULL);
}

const char *comparison_explain_missing_case(const Comparison *comparison, const char *name) {
    g_autofree char *directory = get_technique_path(&comparison->baseline, "techniques", name);
    if (is_empty_directory(directory))
        return "its technique directory is empty (an uninitialised submodule?)";
    return cases_has_golden(comparison->baseline.suite, name)
               ? "it has the golden, but no cases.json lists the case (an incomplete checkout?)"
               : NULL;
}

bool comparison_has_empty_golden_directory(const Comparison *comparison, const char *name) {
    g_autofree char *directory = get_technique_path(&comparison->baseline, "golden", name);
    g_autofree char *parent = g_path_get_dirname(directory);
    return is_empty_directory(directory) || is_empty_directory(parent);
}

bool comparison_fail_broken_baseline(const Options *options, const char *reason,
                                     CaseResult *result) {
    for (char **pattern = options->allow_broken_baseline; pattern && *pattern; pattern++)
        if (suite_pattern_matches(*pattern, result->name))
            return false;
    case_result_fail(result, CAUSE_ERROR,
                     "the baseline cannot draw this case: %s\n"
                     "if this change repairs it, pass --allow-broken-baseline with the case's name",
                     reason);
    return true;
}
