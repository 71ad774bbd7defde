#include "cli/command.h"
#include "run/against.h"
#include "run/cases.h"
#include "run/repeat.h"

typedef struct {
    const Options *options;
    const Suite *suite;
    const GoldenStore *goldens;
    bool exact;
    Run *run;
    Against *against; // NULL without a baseline
} Check;

static const GoldenEntry *find_baseline_image(const Check *check, const char *name) {
    return check->against ? against_find_image(check->against, name) : NULL;
}

static void build_request(void *data, guint index, void *request) {
    const Check *check = data;
    const Case *test = suite_get_case(check->suite, index);
    const GoldenEntry *baseline = find_baseline_image(check, test->name);
    *(CheckRequest *)request = (CheckRequest){
        cases_build_request(check->suite, test, check->options),
        baseline ? golden_entry_copy(baseline) : golden_copy_with_paths(check->goldens, test->name),
        // Another driver's image is compared as a golden from that driver would be.
        .exact = check->exact || (baseline && !options_have_baseline_driver(check->options))};
}

static void finish_case(void *data, guint index, CaseResult *result) {
    const Check *check = data;
    LIST_EACH (input, &suite_get_case(check->suite, index)->technique->inputs)
        string_map_set(&result->inputs, input->key, input->value);
    if (!find_baseline_image(check, result->name))
        cases_fail_if_untested(check->suite, result);
    if (check->against)
        against_finish_case(check->against, result);
    repeat_set_command(result, check->options, "check", result->name,
                       check->exact ? "--exact" : "");
}

// `baseline` may be NULL. The cases that only it has are left to against_add_removed_cases().
static bool fail_orphans(Run *run, GoldenStore *goldens, const Suite *suite,
                         const ComparisonSide *baseline, GError **error) {
    if (!suite->whole)
        return true;
    g_autoptr(GPtrArray) orphans = golden_list_orphans(goldens, suite, error);
    for (guint i = 0; orphans && i < orphans->len; i++)
        if (!baseline || !comparison_find_case(baseline, orphans->pdata[i]))
            run_fail_orphan(run, orphans->pdata[i], CAUSE_GOLDEN,
                            "a golden without a case; 'glassay approve --prune' removes it");
    return orphans != NULL;
}

static bool draw_baseline(void *data, const GArray *indexes, GError **error) {
    const Check *check = data;
    return against_draw_baseline(check->against, indexes, check->run, error);
}

static bool execute_check(Check check, const char *program, GError **error) {
    string_assign(&run_get_results(check.run)->suite_root, check.suite->root);
    g_autoptr(GPtrArray) names = suite_case_names(check.suite);
    Plan plan = {.job_type = &job_type_check,
                 .names = names,
                 .suite = check.suite,
                 .data = &check,
                 .build_request = build_request,
                 .finish_case = finish_case,
                 .prepare = check.against ? draw_baseline : NULL,
                 .directory = check.suite->root,
                 .program = program};
    return run_execute(check.run, &plan, error);
}

static bool check_suite(Run *run, const Call *call, bool exact, GError **error) {
    g_autoptr(Suite) suite =
        cases_open(call->options.suite, call->arguments, &call->options, error);
    g_autoptr(GoldenStore) goldens = suite ? cases_open_goldens(suite, error) : NULL;
    return goldens &&
           execute_check((Check){&call->options, suite, goldens, exact, run, NULL}, NULL, error) &&
           fail_orphans(run, goldens, suite, NULL, error);
}

static bool check_against_baseline(Run *run, const Call *call, bool exact, GError **error) {
    g_autoptr(Comparison) comparison = comparison_open(call->arguments, &call->options, error);
    if (!comparison)
        return false;
    const Suite *suite = comparison->candidate.suite;
    g_autoptr(GoldenStore) goldens = cases_open_goldens(suite, error);
    g_autoptr(Against) against =
        goldens ? against_open(comparison, goldens, &call->options, error) : NULL;
    return against &&
           execute_check((Check){&call->options, suite, goldens, exact, run, against},
                         comparison->candidate.program, error) &&
           against_add_removed_cases(against, run, error) &&
           fail_orphans(run, goldens, suite, &comparison->baseline, error);
}

static void check_cases(Run *run, const Call *call, void *exact, GError **error) {
    if (options_have_baseline(&call->options))
        check_against_baseline(run, call, *(gboolean *)exact, error);
    else
        check_suite(run, call, *(gboolean *)exact, error);
}

static int run_check(Call *call, GError **error) {
    gboolean exact = false;
    const GOptionEntry entries[] = {{"exact", 0, 0, G_OPTION_ARG_NONE, &exact,
                                     "Allow no difference, whatever the fingerprint", NULL},
                                    {0}};
    return command_parse(call, entries, error) ? command_run(call, check_cases, &exact, error)
                                               : EXIT_BAD_INPUT;
}

const Command command_check = {
    .name = "check",
    .arguments = "[PATTERN...]",
    .summary = "Render cases, and test them against goldens and invariants",
    .help =
        "A pattern is a technique's name, a case's name or a glob. The comparison is exact under\n"
        "the fingerprint that made the golden, and tolerant under another. With --against,\n"
        "each image must equal what that checkout draws here, unless its golden was "
        "re-approved.\n"
        "With --against-driver or --against-env, that side's images stand in for the goldens.\n\n"
        "Examples:\n"
        "  glassay check\n"
        "  glassay check mirror 'deferred/gbuffer_*'\n"
        "  glassay check --driver zink --out zink-out\n"
        "  glassay check --against ../main\n"
        "  glassay check --shard 2/4 --baseline known-failures.csv\n"
        "  glassay check mirror --set mutant=no_clip\n",
    .max_arguments = -1,
    .options = OPTIONS_DRAW | OPTIONS_RUN | OPTION_AGAINST | OPTION_AGAINST_DRIVER,
    .writes_results = true,
    .run = run_check,
};
