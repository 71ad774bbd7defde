#include "cli/command.h"
#include "run/cases.h"
#include "run/reference.h"
#include "run/repeat.h"

typedef struct {
    const Options *options;
    const Suite *suite;
    const GoldenStore *goldens;
    const ComparisonSide *baseline; // whose images replace the goldens
    GHashTable *references;
    RunResults *results;
} Validation;

static const ReferenceReply *find_reference(const Validation *validation, const char *name) {
    return validation->references ? g_hash_table_lookup(validation->references, name) : NULL;
}

static void build_request(void *data, guint index, void *request) {
    const Validation *validation = data;
    const Case *test = suite_get_case(validation->suite, index);
    const ReferenceReply *reference = find_reference(validation, test->name);
    *(CheckRequest *)request = (CheckRequest){
        cases_build_request(validation->suite, test, validation->options),
        validation->goldens ? golden_copy_with_paths(validation->goldens, test->name)
                            : golden_entry_copy(reference ? reference->golden : NULL),
        .validate = true};
}

static void finish_case(void *data, guint index, CaseResult *result) {
    (void)index;
    const Validation *validation = data;
    const ReferenceReply *reference = find_reference(validation, result->name);
    if (reference && !case_result_is_good(&reference->result) &&
        !case_result_has_cause(result, CAUSE_INPUT)) {
        if (case_result_is_good(result))
            string_assign(&result->message, NULL);
        case_result_fail(result, CAUSE_ERROR, "the baseline gave no image: %s",
                         case_result_get_message(&reference->result));
    }
    if (!reference || !reference->golden)
        cases_fail_if_untested(validation->suite, result);
    repeat_set_command(result, validation->options, "validate", result->name, "");
}

static bool draw_references(void *data, const GArray *indexes, GError **error) {
    Validation *validation = data;
    validation->references = reference_draw(validation->baseline, indexes, validation->options,
                                            validation->results, error);
    return validation->references != NULL;
}

static void execute_validation(Run *run, Validation validation, GError **error) {
    validation.results = run_get_results(run);
    string_assign(&validation.results->suite_root, validation.suite->root);
    validation.results->validation = g_new0(ValidationSummary, 1);
    g_autoptr(GPtrArray) names = suite_case_names(validation.suite);
    Plan plan = {.job_type = &job_type_check,
                 .names = names,
                 .suite = validation.suite,
                 .data = &validation,
                 .build_request = build_request,
                 .finish_case = finish_case,
                 .prepare = validation.baseline ? draw_references : NULL,
                 .directory = validation.suite->root,
                 .repeat_all = true};
    run_execute(run, &plan, error);
    g_clear_pointer(&validation.references, g_hash_table_unref);
}

static void validate_against_goldens(Run *run, const Call *call, void *data, GError **error) {
    (void)data;
    g_autoptr(Suite) suite =
        cases_open(call->options.suite, call->arguments, &call->options, error);
    g_autoptr(GoldenStore) goldens = suite ? cases_open_goldens(suite, error) : NULL;
    if (goldens)
        execute_validation(run, (Validation){&call->options, suite, .goldens = goldens}, error);
}

static void validate_against_driver(Run *run, const Call *call, void *data, GError **error) {
    (void)data;
    g_autoptr(Comparison) comparison = comparison_open(call->arguments, &call->options, error);
    if (comparison)
        execute_validation(run,
                           (Validation){&call->options, comparison->candidate.suite,
                                        .baseline = &comparison->baseline},
                           error);
}

static int run_validate(Call *call, GError **error) {
    Options *options = &call->options;
    if (!command_parse(call, NULL, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Suite) nearest = options->suite ? NULL : suite_open(NULL, NULL);
    if (!options->suite && !nearest)
        options->suite = g_strdup("builtin");
    return command_run(
        call, options_have_baseline(options) ? validate_against_driver : validate_against_goldens,
        NULL, error);
}

const Command command_validate = {
    .name = "validate",
    .arguments = "[PATTERN...]",
    .summary = "Judge a driver, with no goldens made for it",
    .help =
        "Runs the invariants, compares each image with its golden as far as OpenGL fixes it,\n"
        "draws it again in another process, and reports by GL feature. Outside a suite it uses\n"
        "the built-in one. With --against-driver or --against-env, that driver's images take\n"
        "the place of the goldens.\n\n"
        "Examples:\n"
        "  glassay validate --driver gpu\n"
        "  glassay validate --driver zink --against-driver llvmpipe\n"
        "  glassay validate --against-env LD_LIBRARY_PATH=$HOME/mesa-stable/lib\n",
    .max_arguments = -1,
    .options = OPTIONS_DRAW | OPTIONS_RUN | OPTION_AGAINST_DRIVER,
    .writes_results = true,
    .run = run_validate,
};
