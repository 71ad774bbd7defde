#include "cli/application_call.h"
#include "report/console.h"
#include "run/cases.h"

// Fills in the request's case, and returns a worker for it.
static Worker *open_case(const Call *call, JobRequest *request, GError **error) {
    const Options *options = &call->options;
    if (call_names_application(call)) {
        *request = (JobRequest){.spec = call_build_application_spec(call, error),
                                .fault = g_strdup(options->fault)};
        WorkerConfig config = run_get_worker_config(options);
        return request->spec ? worker_open(&config, error) : NULL;
    }
    g_autoptr(Suite) suite = cases_open_one(options->suite, call->arguments[0], options, error);
    if (!suite)
        return NULL;
    *request = cases_build_request(suite, suite_get_case(suite, 0), options);
    return cases_open_worker(suite, options, error);
}

static bool render_case(const Call *call, const char *file, CaseResult *result, GError **error) {
    // Not normalised: ".." after a symbolic link is for the kernel to resolve.
    g_autofree char *directory = g_path_is_absolute(file) ? g_strdup("/") : g_get_current_dir();
    g_auto(RenderRequest) request = {.path = g_build_filename(directory, file, NULL)};
    g_autoptr(Worker) worker = open_case(call, &request.base, error);
    return worker && worker_call(worker, &job_type_render, &request, result,
                                 call->options.timeout_seconds, error);
}

static int run_render(Call *call, GError **error) {
    g_autofree char *file = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &file, "The image to write", "FILE.png"}, {0}};
    if (!command_parse(call, entries, error))
        return EXIT_BAD_INPUT;
    // The image replaces the file, which must not happen to a device such as /dev/null.
    if (!file ||
        (g_file_test(file, G_FILE_TEST_EXISTS) && !g_file_test(file, G_FILE_TEST_IS_REGULAR))) {
        error_set(error, "render needs -o FILE.png, a regular file");
        return EXIT_BAD_INPUT;
    }
    g_auto(CaseResult) result = {0};
    if (!render_case(call, file, &result, error))
        return EXIT_BAD_INPUT;
    if (result.log)
        console_print_line(stderr, "%s", result.log);
    if (call->options.json)
        console_print_json(&CaseResult_type, &result);
    if (result.status == STATUS_PASS)
        return EXIT_OK;
    if (call_names_application(call))
        notice("%s", case_result_get_message(&result));
    else
        notice("%s: %s", call->arguments[0], case_result_get_message(&result));
    return case_result_has_cause(&result, CAUSE_INPUT) ? EXIT_BAD_INPUT : EXIT_FAILED;
}

const Command command_render = {
    .name = "render",
    .arguments = "-o FILE.png (CASE | FILE.trace | -- COMMAND...)",
    .summary = "Draw one case, application or trace into a PNG file",
    .help =
        "An application or a trace needs no suite. The default frame is 10 for an application,\n"
        "and the last for a trace.\n\n"
        "Examples:\n"
        "  glassay render mirror/tilted -o mirror.png\n"
        "  glassay render mirror/tilted --set width=1280 --set height=960 -o large.png\n"
        "  glassay render -o gears.png --set frame=100 -- glxgears\n"
        "  glassay render game.trace -o last.png\n",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = OPTIONS_DRAW,
    .program_role = PROGRAM_AS_CASE,
    .run = run_render,
};
