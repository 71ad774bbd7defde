#include "results/deqp.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

static const char *get_deqp_status(const CaseResult *result) {
    static const char *const names[STATUS_COUNT] = {
        [STATUS_UNSET] = "Fail",  [STATUS_PASS] = "Pass",          [STATUS_FAIL] = "Fail",
        [STATUS_NEW] = "Missing", [STATUS_CRASH] = "Crash",        [STATUS_TIMEOUT] = "Timeout",
        [STATUS_FLAKY] = "Flake", [STATUS_XFAIL] = "ExpectedFail", [STATUS_SKIP] = "Skip"};
    if (result->status == STATUS_FLAKY && result->known_flake)
        return "KnownFlake";
    if (result->status == STATUS_XPASS)
        return result->first_status == STATUS_SKIP ? "UnexpectedImprovement(Skip)"
                                                   : "UnexpectedImprovement(Pass)";
    if (result->status == STATUS_FAIL && (result->known_failure == KNOWN_FAILURE_CRASH ||
                                          result->known_failure == KNOWN_FAILURE_TIMEOUT))
        return "UnexpectedImprovement(Fail)";
    return names[result->status];
}

static KnownFailure parse_known_failure(const char *status) {
    for (KnownFailure failure = 1; failure < KnownFailure_type.count; failure++)
        if (g_str_equal(status, known_failure_get_name(failure)))
            return failure;
    return g_str_equal(status, "UnexpectedImprovement(Fail)") ? KNOWN_FAILURE_FAIL
                                                              : KNOWN_FAILURE_NONE;
}

static void append_name(GString *csv, const char *name) {
    for (const char *p = name; *p; p++)
        if (g_ascii_iscntrl(*p) || strchr(",\"\\", *p) || (p == name && strchr("#=+-@ ", *p)) ||
            (*p == ' ' && !p[1]))
            g_string_append_printf(csv, "\\x%02x", *p);
        else
            g_string_append_c(csv, *p);
}

typedef struct {
    const char *name;
    const CaseResult *result;
} Row;

static char *format_csv(const RunResults *results, bool failures_only) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    LIST_EACH (result, &results->cases)
        if (!failures_only || !case_result_is_good(result))
            g_array_append_vals(rows, &(Row){result->name, result}, 1);
    g_array_sort(rows, text_compare);
    GString *csv = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        append_name(csv, row->name);
        g_string_append_printf(csv, ",%s", get_deqp_status(row->result));
        if (!failures_only)
            g_string_append_printf(csv, ",%.4f", row->result->ms.value / 1000);
        g_string_append_c(csv, '\n');
    }
    return g_string_free(csv, false);
}

char *deqp_format_results(const RunResults *results) {
    return format_csv(results, false);
}

char *deqp_format_failures(const RunResults *results) {
    return format_csv(results, true);
}

bool deqp_read_lines(const char *path,
                     bool (*parse_line)(void *data, const char *line, GError **error), void *data,
                     GError **error) {
    g_autofree char *text = file_read_text(path, FILE_LIMIT_TEXT, error);
    if (!text)
        return false;
    char *rest = text;
    for (int number = 1; rest; number++) {
        const char *line = g_strstrip(strsep(&rest, "\n"));
        if (!*line || *line == '#')
            continue;
        if (g_utf8_validate(line, -1, NULL) ? !parse_line(data, line, error)
                                            : !FAIL(error, "not UTF-8 text")) {
            g_prefix_error(error, "%s:%d: ", path, number);
            return false;
        }
    }
    return true;
}

static char *unescape_name(const char *field) {
    GString *name = g_string_new(NULL);
    for (const char *p = field; *p; p++) {
        if (p[0] == '\\' && p[1] == 'x' && g_ascii_isxdigit(p[2]) && g_ascii_isxdigit(p[3])) {
            g_string_append_c(name,
                              (char)(g_ascii_xdigit_value(p[2]) * 16 + g_ascii_xdigit_value(p[3])));
            p += 3;
        } else {
            g_string_append_c(name, *p);
        }
    }
    return g_string_free(name, false);
}

typedef struct {
    GRegex *pattern;
    GHashTable *lines;
} Reader;

static bool parse_status_line(void *data, const char *line, GError **error) {
    const Reader *reader = data;
    if (!line[strspn(line, ", ")]) // a spreadsheet's empty row
        return true;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->pattern, line, 0, &match))
        return FAIL(error, "not NAME,STATUS or NAME,STATUS,SECONDS, separated by commas, with a "
                           "status such as Fail, Crash or Timeout");
    g_autofree char *field = g_match_info_fetch_named(match, "name");
    g_autofree char *status = g_match_info_fetch_named(match, "status");
    g_autofree char *seconds = g_match_info_fetch_named(match, "seconds");
    DeqpLine *parsed = g_new(DeqpLine, 1);
    *parsed =
        (DeqpLine){parse_known_failure(status), seconds ? g_ascii_strtod(seconds, NULL) * 1000 : 0};
    return g_hash_table_insert(reader->lines, unescape_name(field), parsed) ||
           FAIL(error, "'%s' is listed twice", field);
}

GHashTable *deqp_read(const char *path, GError **error) {
    // Quotes and empty columns are what a spreadsheet adds when it saves the file.
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(\"?)(?<name>.+?)\\1\\s*,\\s*\"?(?<status>Pass|Skip|Warn|Flake|KnownFlake|ExpectedFail|"
        "Fail|Crash|Missing|Timeout|UnexpectedImprovement\\(\\w+\\))\"?"
        "\\s*(,\\s*\"?(?<seconds>[\\d.]+([eE][-+]?\\d+)?)\"?)?[,\\s]*$",
        G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return deqp_read_lines(path, parse_status_line, &(Reader){pattern, lines}, error)
               ? g_steal_pointer(&lines)
               : NULL;
}
