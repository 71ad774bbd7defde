#include "cli/application_call.h"
#include "perf/sweep.h"
#include "report/sweep.h"
#include "run/cases.h"

static void sweep_case(Run *run, const Call *call, void *data, GError **error) {
    Sweep *sweep = data;
    g_autoptr(Suite) suite =
        cases_open_one(call->options.suite, call->arguments[0], &call->options, error);
    if (!suite)
        return;
    sweep->suite = suite;
    RunResults *results = run_get_results(run);
    results->case_name = g_strdup(suite_get_case(suite, 0)->name);
    g_autoptr(CaseResult) result = case_result_new(results->case_name);
    if (!sweep_run(sweep, results, result, error))
        return;
    run_add_case(run, g_steal_pointer(&result));
    if (results->sweep->points.count > 0)
        sweep_print(call->options.json ? stderr : stdout, results->sweep);
}

static int run_sweep(Call *call, GError **error) {
    g_auto(GStrv) vary = NULL;
    gboolean no_stages = false;
    double seconds = 3;
    const GOptionEntry entries[] = {{"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &vary,
                                     "A parameter and its values; several make a grid", "K=A,B,C"},
                                    {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds,
                                     "How long to go on timing (default: 3)", "S"},
                                    {"no-stages", 0, 0, G_OPTION_ARG_NONE, &no_stages,
                                     "Do not look for where the bottleneck moves", NULL},
                                    {0}};
    if (!command_parse(call, entries, error) || !call_reject_application(call, error))
        return EXIT_BAD_INPUT;
    if (!vary || !(seconds >= 0))
        error_set(error, "sweep needs --vary KEY=A,B,C, and --seconds of 0 or more");
    g_autoptr(Grid) grid = *error ? NULL : grid_parse(vary, error);
    Sweep sweep = {
        .grid = grid, .options = &call->options, .seconds = seconds, .stages = !no_stages};
    return grid ? command_run(call, sweep_case, &sweep, error) : EXIT_BAD_INPUT;
}

const Command command_sweep = {
    .name = "sweep",
    .arguments = "CASE --vary K=A,B,C",
    .summary = "Time a case's frame against one or more parameters",
    .help =
        "A value may be a range: 1..8, 0..1+0.25 or 64..4096*2. Keys with a comma between move\n"
        "together. sweep.csv and sweep.svg are written beside results.json.\n\n"
        "Examples:\n"
        "  glassay sweep probe_texture/trilinear --vary 'size=64..4096*2'\n"
        "  glassay sweep probe_resolution/opaque --vary width,height=256,512,1024\n"
        "  glassay sweep probe_texture/trilinear --vary taps=1..4 --vary filter=point,bilinear\n",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = OPTIONS_DRAW | OPTION_OUT,
    .writes_results = true,
    .program_role = PROGRAM_AS_CASE,
    .run = run_sweep,
};
