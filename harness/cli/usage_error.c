#include "cli/usage_error.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "report/console.h"
#include "results/conclude.h"
#include "results/output_directory.h"
#include "results/results_file.h"

// Words after "--" are arguments, whatever they look like.
static int find_options_end(const Call *call) {
    int end = 0;
    while (end < call->argc && !g_str_equal(call->argv[end], "--"))
        end++;
    return end;
}

bool call_has_flag(const Call *call, const char *flag) {
    for (int i = find_options_end(call) - 1; i >= 0; i--)
        if (g_str_equal(call->argv[i], flag))
            return true;
    return false;
}

// Of "--option=VALUE", that value; of any other word, all of it.
static const char *get_word_value(const char *word) {
    const char *equals = g_str_has_prefix(word, "--") ? strchr(word, '=') : NULL;
    return equals ? equals + 1 : word;
}

// The value of the last --out, which points into the call's words: "" if it lacks one, and NULL
// without that option.
static const char *find_out_option(const Call *call) {
    for (int i = find_options_end(call) - 1; i >= 0; i--) {
        if (g_str_has_prefix(call->argv[i], "--out="))
            return get_word_value(call->argv[i]);
        if (g_str_equal(call->argv[i], "--out"))
            return i + 1 < call->argc ? call->argv[i + 1] : "";
    }
    return NULL;
}

bool call_has_out_option(const Call *call) {
    return find_out_option(call) != NULL;
}

static const char *get_output_directory(const Call *call) {
    return call_has_out_option(call) ? find_out_option(call) : DEFAULT_OUT;
}

static bool names_output(const Call *call, bool or_contents) {
    const char *given = get_output_directory(call);
    g_autofree char *output = realpath(given, NULL);
    for (int i = 1; output && i < call->argc; i++) {
        const char *value = get_word_value(call->argv[i]);
        g_autofree char *path = value == given ? NULL : realpath(value, NULL);
        if (path && (g_str_equal(path, output) || (or_contents && file_within(output, path))))
            return true;
    }
    return false;
}

bool call_names_output(const Call *call) {
    return names_output(call, false);
}

static bool asks_for_help(const Call *call) {
    return call_has_flag(call, "--help") || call_has_flag(call, "--help-all") ||
           call_has_flag(call, "-h") || call_has_flag(call, "-?");
}

static bool holds_failed_run(const char *directory) {
    g_autoptr(RunResults) last = results_read(directory, NULL);
    return last && results_get_exit_status(last) != EXIT_OK;
}

// Images and the journal stay. So does all else that the corrected call will need.
static void invalidate_last_run(const Call *call, const RunResults *results) {
    const char *directory = get_output_directory(call);
    g_autofree char *last = g_build_filename(directory, "results.json", NULL);
    if (!*directory || !g_file_test(last, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(OutputDirectory) output = output_open(directory, NULL);
    bool needed = call_has_flag(call, "--resume") || names_output(call, true);
    if (!output || (needed && holds_failed_run(directory)))
        return;
    g_autoptr(GError) error = NULL;
    if (!output_invalidate(output, results, &error) ||
        (!needed && !output_remove_derived_files(output, &error)))
        notice("the last run could not be invalidated: %s", error->message);
}

// For a command that writes no results.
static const Type ErrorOnly_type = RECORD_TYPE(RunResults, FIELD(RunResults, error, "error"));

void usage_error_record(const Call *call, const GError *error) {
    bool writes_results = call->command && call->command->writes_results;
    g_autoptr(RunResults) results = run_results_new(writes_results ? call->command->name : NULL);
    string_assign(&results->error, error->message);
    if (writes_results && !call->preserves_output && !asks_for_help(call))
        invalidate_last_run(call, results);
    if (call_has_flag(call, "--json"))
        console_print_json(writes_results ? &RunResults_type : &ErrorOnly_type, results);
}
