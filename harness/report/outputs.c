#include "report/outputs.h"

#include "report/benchmark_formats.h"
#include "report/html.h"
#include "report/junit.h"
#include "report/markdown.h"
#include "report/sweep.h"
#include "results/deqp.h"

static bool has_sweep(const RunResults *results) {
    return results->complete && results->sweep;
}

static bool has_timings(const RunResults *results) {
    LIST_EACH (result, &results->cases)
        if (result->timing.samples.count > 0 || result->timing.verdict != TIMING_UNSET)
            return results->complete;
    return false;
}

static const struct {
    const char *name;
    char *(*format)(const RunResults *results);
    bool (*applies)(const RunResults *results); // NULL: to every run
} files[] = {
    {"junit.xml", junit_format, NULL},
    {"results.csv", deqp_format_results, NULL},
    {"failures.csv", deqp_format_failures, NULL},
    {"summary.md", markdown_format, NULL},
    {"sweep.csv", sweep_format_csv, has_sweep},
    {"sweep.svg", sweep_format_svg, has_sweep},
    {"google-benchmark.json", benchmark_format_google, has_timings},
    {"github-action-benchmark.json", benchmark_format_github, has_timings},
};

static bool write_all(const OutputDirectory *output, const RunResults *results, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (files[i].applies && !files[i].applies(results))
            continue;
        g_autofree char *text = files[i].format(results);
        if (!output_write_file(output, files[i].name, text, error))
            return false;
    }
    return html_write(output, &(HtmlRun){results, "", ""}, 1, false, error) &&
           output_write_results(output, results, error);
}

bool outputs_write(const OutputDirectory *output, const RunResults *results, GError **error) {
    if (write_all(output, results, error))
        return true;
    output_remove_verdicts(output, NULL); // the run has failed, whatever junit.xml says by now
    return false;
}
