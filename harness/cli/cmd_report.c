#include "cli/usage_error.h"
#include "report/console.h"
#include "report/html.h"
#include "results/results_file.h"

typedef struct {
    char *path;
} ReportLocation;

static DEFINE_RECORD(ReportLocation, FIELD(ReportLocation, path, "report"));

extern const Command command_report;

static GPtrArray *read_runs(char *const *directories, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_results_free);
    for (; *directories; directories++) {
        RunResults *results = results_read(*directories, error);
        if (!results)
            return NULL;
        g_ptr_array_add(runs, results);
        if (g_strcmp0(results->command, command_report.name) == 0) {
            error_set(error, "%s holds a report of several runs; name those runs", *directories);
            return NULL;
        }
    }
    return g_steal_pointer(&runs);
}

static const char *get_driver_name(const RunResults *results) {
    return results->driver ? results->driver->name : NULL;
}

// Drivers head the columns, unless that would not tell the runs apart.
static bool drivers_differ(const GPtrArray *runs) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        if (!get_driver_name(runs->pdata[i]) ||
            !g_hash_table_add(names, (char *)get_driver_name(runs->pdata[i])))
            return false;
    return true;
}

// The page's directory gets a copy of every image, so that it can be moved or published alone.
static bool write_page(OutputDirectory *output, char *const *directories, const GPtrArray *runs,
                       GError **error) {
    g_autoptr(RunResults) placeholder = run_results_new(command_report.name);
    bool in_place = false, by_driver = drivers_differ(runs);
    for (guint i = 0; i < runs->len; i++)
        in_place |= output_is_at(output, directories[i]);
    if (!in_place && !output_reset(output, placeholder, error))
        return false;
    g_autofree HtmlRun *shown = g_new(HtmlRun, runs->len);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < runs->len; i++) {
        bool is_output = output_is_at(output, directories[i]);
        char *subdirectory =
            is_output || runs->len == 1 ? g_strdup("") : g_strdup_printf("runs/%u", i + 1);
        g_ptr_array_add(paths, subdirectory);
        shown[i] =
            (HtmlRun){runs->pdata[i], by_driver ? get_driver_name(runs->pdata[i]) : directories[i],
                      subdirectory};
        if (!is_output &&
            !output_copy_images(output, subdirectory, directories[i], runs->pdata[i], error))
            return false;
    }
    // A copy of one run is a run, so that the page's approve command works on it.
    return html_write(output, shown, (int)runs->len, true, error) &&
           (in_place || runs->len > 1 || output_write_results(output, runs->pdata[0], error));
}

static int run_report(Call *call, GError **error) {
    // The page may go into the directory of a run, whose verdicts are not the page's to invalidate.
    call->preserves_output = !call_has_out_option(call) || call_names_output(call);
    g_autoptr(GPtrArray) runs =
        command_parse(call, NULL, error) ? read_runs(call->arguments, error) : NULL;
    if (!runs)
        return EXIT_BAD_INPUT;
    const char *directory = runs->len == 1 && !call_has_out_option(call)
                                ? call->arguments[0]
                                : call->options.output_directory;
    g_autoptr(OutputDirectory) output = output_open(directory, error);
    if (!output || !write_page(output, call->arguments, runs, error))
        return EXIT_BAD_INPUT;
    g_autofree char *page = g_build_filename(directory, "report.html", NULL);
    if (call->options.json)
        console_print_json(&ReportLocation_type, &(ReportLocation){page});
    else
        console_print_line(stdout, "%s", page);
    return EXIT_OK;
}

const Command command_report = {
    .name = "report",
    .arguments = "DIR...",
    .summary = "Make the HTML page of one run, or a matrix of several",
    .help = "Every run writes report.html itself. For one DIR this writes it again, in DIR unless\n"
            "--out is given, with pixel values for the passing images too. Several give a table\n"
            "of cases against drivers. The exit status does not depend on the runs' verdicts.\n\n"
            "Examples:\n"
            "  glassay report glassay-out\n"
            "  glassay report llvmpipe-out zink-out --out matrix\n",
    .min_arguments = 1,
    .max_arguments = -1,
    .options = OPTION_OUT | OPTION_JSON,
    .writes_results = true,
    .run = run_report,
};
