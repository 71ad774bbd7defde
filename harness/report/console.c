#include "report/console.h"

#include <string.h>
#include <unistd.h>

#include "base/record_json.h"
#include "base/text.h"
#include "report/findings.h"
#include "results/conclude.h"
#include "results/results_file.h"

enum { MAX_LOG_LINES = 20 };

struct Console {
    FILE *stream;
    char *output_directory;
    bool is_terminal, has_color;
    guint expected_count, done_count, failed_count;
    GHashTable *printed_errors; // one that many cases share is printed once: message -> first case
};

Console *console_new(FILE *stream, const char *output_directory) {
    bool is_terminal = isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    Console *console = g_new(Console, 1);
    *console =
        (Console){stream, g_strdup(output_directory), is_terminal,
                  is_terminal && !*text_or_empty(g_getenv("NO_COLOR")),
                  .printed_errors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return console;
}

void console_free(Console *console) {
    g_hash_table_unref(console->printed_errors);
    g_free(console->output_directory);
    g_free(console);
}

void console_print_line(FILE *stream, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_print_line(stream, "", format, args);
    va_end(args);
}

void console_print_json(const Type *type, const void *record) {
    g_autofree char *text = record_format(type, record);
    fputs(text, stdout);
}

void console_print_results_json(const RunResults *results) {
    g_autofree char *text = results_format(results, RESULTS_WHOLE);
    fputs(text, stdout);
}

void console_expect_cases(Console *console, guint count) {
    console->expected_count += count;
}

static void clear_progress(const Console *console) {
    if (console->is_terminal)
        fputs("\r\033[K", console->stream);
}

static void show_progress(const Console *console) {
    if (console->is_terminal)
        fprintf(console->stream, "[%u/%u] %u failed", console->done_count, console->expected_count,
                console->failed_count);
    fflush(console->stream);
}

static void print_colored(const Console *console, const char *color, const char *text) {
    if (console->has_color)
        fprintf(console->stream, "\033[%sm%s\033[0m", color, text);
    else
        fputs(text, console->stream);
}

void console_print_driver(Console *console, const DriverInfo *driver) {
    clear_progress(console);
    console_print_line(console->stream, "%s: %s, %s", driver->name, driver->renderer,
                       driver->version);
    show_progress(console);
}

// Prints the last lines of `text`, which may be NULL.
static void print_indented(const Console *console, const char *prefix, const char *text,
                           guint max_lines) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text_or_empty(text)));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", 0);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, max_lines); i < count; i++)
        console_print_line(console->stream, "        %s%s", prefix, lines[i]);
}

static void print_image_path(const Console *console, const char *role, const char *path) {
    if (path)
        console_print_line(console->stream, "        %-9s %s/%s", role, console->output_directory,
                           path);
}

static void print_failure(Console *console, const CaseResult *result) {
    const char *message = case_result_get_message(result);
    if (case_result_has_cause(result, CAUSE_INPUT) || case_result_has_cause(result, CAUSE_ERROR)) {
        const char *first_case = g_hash_table_lookup(console->printed_errors, message);
        if (first_case) {
            console_print_line(console->stream, "        as for %s", first_case);
            return;
        }
        g_hash_table_insert(console->printed_errors, g_strdup(message), g_strdup(result->name));
    }
    print_indented(console, "", message, G_MAXUINT);
    LIST_EACH (pass, &result->passes)
        if (pass->changed.value) {
            console_print_line(console->stream, "        first pass that changed: %s", pass->name);
            break;
        }
    print_indented(console, "| ", result->log, MAX_LOG_LINES);
    print_image_path(console, "actual", result->images.actual);
    print_image_path(console, "expected", result->images.expected);
    print_image_path(console, "diff", result->images.diff);
    print_indented(console, "repeat    ", result->repeat_command, G_MAXUINT);
}

void console_print_case(Console *console, const CaseResult *result) {
    bool is_good = case_result_is_good(result), passed = result->status == STATUS_PASS;
    console->done_count++;
    console->failed_count += !is_good;
    clear_progress(console);
    if (!console->is_terminal || !passed) {
        g_autofree char *status = g_strdup_printf("%-8s", status_get_name(result->status));
        print_colored(console, passed ? "32" : is_good ? "33" : "1;31", status);
        const char *note = !is_good                          ? ""
                           : result->message                 ? result->message
                           : result->match == MATCH_TOLERANT ? "tolerant"
                                                             : "";
        g_autofree char *first_line = g_strndup(note, strcspn(note, "\n"));
        console_print_line(console->stream, *note ? "%s (%s)" : "%s%s", result->name, first_line);
    }
    if (!is_good)
        print_failure(console, result);
    show_progress(console);
}

static void print_fingerprint_changes(const Console *console, const RunResults *results) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_EACH (result, &results->cases)
        LIST_EACH (change, &result->fingerprint_changes) {
            if (g_hash_table_size(seen) == 0)
                console_print_line(console->stream, "The fingerprint differs from that of the %s:",
                                   results->baseline_driver ? "baseline" : "goldens");
            if (g_hash_table_add(seen, *change))
                console_print_line(console->stream, "  %s", *change);
        }
}

char *console_format_status_counts(const RunResults *results) {
    GString *text = g_string_new(NULL);
    for (Status status = STATUS_PASS; results->summary && status < STATUS_COUNT; status++)
        if (results->summary->counts[status])
            g_string_append_printf(text, "%s%d %s", text->len ? ", " : "",
                                   results->summary->counts[status], status_get_name(status));
    return g_string_free(text, false);
}

void console_print_summary(Console *console, const RunResults *results) {
    FILE *stream = console->stream;
    clear_progress(console);
    if (results->cases.count > 0) {
        bool passed = results_get_exit_status(results) == EXIT_OK;
        findings_print(stream, results);
        print_fingerprint_changes(console, results);
        g_autofree char *counts = console_format_status_counts(results);
        print_colored(console, passed ? "1;32" : "1;31", counts);
        console_print_line(stream, " in %.2f s; results in %s", results->seconds.value,
                           console->output_directory);
        if (!passed)
            console_print_line(stream, "Report: %s/report.html", console->output_directory);
        if (results->summary->counts[STATUS_NEW] && run_results_can_be_goldens(results))
            console_print_line(stream,
                               "Look at the new images, then keep them with 'glassay approve'.");
    } else if (results->shard && results->complete) {
        console_print_line(stream, "This shard has no cases.");
    }
    if (results_get_problem(results) && !results->error)
        console_print_line(stream, "Failed: %s.", results_get_problem(results));
    fflush(stream);
}
