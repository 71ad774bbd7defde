#include <math.h>

#include "cli/application_call.h"
#include "perf/diagnose/diagnosis.h"
#include "report/diagnosis.h"
#include "run/cases.h"

typedef struct {
    double seconds;
    gboolean no_passes, verbose;
} DiagnoseOptions;

static void diagnose_case(Run *run, const Call *call, void *data, GError **error) {
    const DiagnoseOptions *own = data;
    const Options *options = &call->options;
    g_autoptr(Suite) suite = cases_open_one(options->suite, call->arguments[0], options, error);
    g_autoptr(Worker) worker = suite ? cases_open_worker(suite, options, error) : NULL;
    if (!worker)
        return;
    const Case *test = suite_get_case(suite, 0);
    RunResults *results = run_get_results(run);
    results->case_name = g_strdup(test->name);
    results->driver = driver_info_copy(worker_get_driver(worker));
    g_auto(DiagnoseRequest) request = {cases_build_request(suite, test, options), own->seconds,
                                       !own->no_passes};
    g_auto(DiagnoseReply) reply = {0};
    if (!worker_call(worker, &job_type_diagnose, &request, &reply,
                     own->seconds + options->timeout_seconds, error))
        return;
    results->diagnosis = g_steal_pointer(&reply.diagnosis);
    if (results->diagnosis && !options->json)
        diagnosis_print(stdout, test->name, results->diagnosis, own->verbose);
    string_assign(&reply.result.name, test->name);
    run_add_case(run, case_result_copy(&reply.result));
}

static int run_diagnose(Call *call, GError **error) {
    DiagnoseOptions own = {.seconds = DEFAULT_DIAGNOSIS_SECONDS};
    const GOptionEntry entries[] = {{"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &own.seconds,
                                     "Stop after this long even if unsure (default: 8)", "S"},
                                    {"no-passes", 0, 0, G_OPTION_ARG_NONE, &own.no_passes,
                                     "Diagnose only the frame as a whole", NULL},
                                    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &own.verbose,
                                     "Show each pass's stages and experiments", NULL},
                                    {0}};
    if (!command_parse(call, entries, error) || !call_reject_application(call, error))
        return EXIT_BAD_INPUT;
    if (!(own.seconds >= 0) || !isfinite(own.seconds)) {
        error_set(error, "--seconds must be a number of 0 or more");
        return EXIT_BAD_INPUT;
    }
    return command_run(call, diagnose_case, &own, error);
}

const Command command_diagnose = {
    .name = "diagnose",
    .arguments = "CASE",
    .summary = "Name the pipeline stage that limits a case",
    .help = "It removes the load from one stage after another, and watches the frame time. The\n"
            "verdict is cpu, transfer, vertex, setup, fragment, texture, framebuffer, compute,\n"
            "mixed or inconclusive.\n\n"
            "Examples:\n"
            "  glassay diagnose mirror/texture\n"
            "  glassay diagnose mirror/texture --set width=1920 --set height=1080 --verbose\n",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = OPTIONS_DRAW | OPTION_OUT,
    .writes_results = true,
    .program_role = PROGRAM_AS_CASE,
    .run = run_diagnose,
};
