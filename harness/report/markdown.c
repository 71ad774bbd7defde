#include "report/markdown.h"

#include <string.h>

#include "base/text.h"
#include "report/console.h"
#include "results/conclude.h"

// GitHub drops a job summary over 1 MiB, and a comment over 64 KiB.
enum { MAX_ROWS = 50, MAX_TEXT_LENGTH = 240 };

// The first line as a code span, in which no markup, link, mention or emoji is recognised.
static void append_code(GString *md, const char *text) {
    g_autofree char *line = g_strndup(text, MIN(strcspn(text, "\n"), MAX_TEXT_LENGTH));
    g_autofree char *printable = text_printable(line);
    if (!*g_strstrip(printable))
        return;
    size_t max_backticks = 0;
    for (const char *p = printable; *p; p++)
        max_backticks = MAX(max_backticks, strspn(p, "`"));
    g_autofree char *fence = g_strnfill(max_backticks + 1, '`');
    g_autoptr(GString) cell = g_string_new(printable);
    // A table is split at bars before code spans are read, and parsers disagree on \\|.
    g_string_replace(cell, "\\|", "\\ |", 0);
    g_string_replace(cell, "|", "\\|", 0);
    g_string_append_printf(md, "%s %s %s", fence, cell->str, fence);
}

static void append_row(GString *md, const CaseResult *result) {
    const CaseTiming *timing = &result->timing;
    g_autofree char *ratio =
        g_strdup_printf("%.3f times the time (%.3f to %.3f)", timing->ratio.value,
                        timing->ratio_low.value, timing->ratio_high.value);
    const char *cells[] = {timing->verdict ? timing_verdict_get_name(timing->verdict)
                                           : status_get_name(result->status),
                           result->name,
                           timing->ratio.is_set ? ratio : case_result_get_message(result)};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        g_string_append(md, "| ");
        append_code(md, cells[i]);
        g_string_append_c(md, ' ');
    }
    g_string_append(md, "|\n");
}

static bool is_failure(const CaseResult *result) {
    return !case_result_is_good(result);
}

static bool is_notable(const CaseResult *result) {
    return case_result_is_good(result) &&
           (result->timing.ratio.is_set || result->reapproved || result->status == STATUS_FLAKY);
}

static void append_table(GString *md, const RunResults *results,
                         bool (*is_listed)(const CaseResult *result), const char *heading) {
    int row_count = 0;
    LIST_EACH (result, &results->cases) {
        if (!is_listed(result) || ++row_count > MAX_ROWS)
            continue;
        if (row_count == 1)
            g_string_append_printf(md, "\n| result | %s | detail |\n| --- | --- | --- |\n",
                                   heading);
        append_row(md, result);
    }
    if (row_count > MAX_ROWS)
        g_string_append_printf(md, "\nAnd %d more, in report.html.\n", row_count - MAX_ROWS);
}

char *markdown_format(const RunResults *results) {
    GString *md = g_string_new("### glassay ");
    append_code(md, text_or_empty(results->command));
    if (results->options.against)
        g_string_append(md, " against another checkout");
    if (results->driver) {
        g_string_append(md, " on ");
        append_code(md, text_or_empty(results->driver->name));
    }
    bool passed = results_get_exit_status(results) == EXIT_OK;
    g_autofree char *counts = console_format_status_counts(results);
    g_string_append_printf(md, ": %s\n\n%s%s", passed ? "passed" : "FAILED", counts,
                           *counts ? ". " : "");
    if (results->driver)
        append_code(md, text_or_empty(results->driver->renderer));
    g_string_append_c(md, '\n');
    if (results_get_problem(results)) {
        g_string_append_c(md, '\n');
        append_code(md, results_get_problem(results));
        g_string_append_c(md, '\n');
    }
    append_table(md, results, is_failure, "failed case");
    append_table(md, results, is_notable, "case");
    return g_string_free(md, false);
}
