#include "results/results_file.h"

#include "base/json.h"
#include "base/record_json.h"

static void append_header(GString *text, const RunResults *results) {
    RunResults header = *results;
    header.cases.count = 0;
    g_autoptr(cJSON) json = record_encode(&RunResults_type, &header);
    JSON_EACH (member, json) {
        g_autofree char *value = cJSON_PrintUnformatted(member);
        if (member->next) // the last is "cases"
            g_string_append_printf(text, "  \"%s\": %s,\n", member->string, value);
    }
}

// `result` is a shallow copy.
static void append_case(GString *text, CaseResult result, ResultsDetail detail) {
    if (detail == RESULTS_FOR_PAGE) {
        result.inputs = (StringMap){0};
        result.digest = result.golden_digest = (Digest){0};
        result.fingerprint = NULL;
        result.timing.samples = result.timing.baseline_samples = (NumberList){0};
    }
    g_autofree char *line = record_format_line(&CaseResult_type, &result);
    g_string_append(text, line);
}

char *results_format(const RunResults *results, ResultsDetail detail) {
    GString *text = g_string_new("{\n");
    append_header(text, results);
    g_string_append(text, "  \"cases\": [");
    for (guint i = 0; i < results->cases.count; i++) {
        g_string_append(text, "\n    ");
        append_case(text, results->cases.items[i], detail);
        g_string_append(text, i + 1 < results->cases.count ? "," : "\n  ");
    }
    g_string_append(text, "]\n}\n");
    // JSON is UTF-8, whatever a path or a driver's text was.
    if (g_utf8_validate(text->str, -1, NULL))
        return g_string_free(text, false);
    char *valid = g_utf8_make_valid(text->str, -1);
    g_string_free(text, true);
    return valid;
}

static bool decode_results(RunResults *results, const cJSON *json, const char *path,
                           GError **error) {
    int format = json_int(json, "format", 0);
    if (format > RESULTS_FORMAT)
        return FAIL(error, "%s: written by a later glassay; upgrade to read it", path);
    if (format != RESULTS_FORMAT)
        return FAIL(error, "%s: not the results of a glassay run", path);
    if (!record_decode(&RunResults_type, results, json, path, UNKNOWN_KEYS_IGNORED, error))
        return false;
    LIST_EACH (result, &results->cases)
        if (!result->name || result->status == STATUS_UNSET)
            return FAIL(error, "%s: a case has no %s", path, result->name ? "status" : "name");
    return true;
}

RunResults *results_read(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, "results.json", NULL);
    g_autoptr(cJSON) json = json_read(path, error);
    g_autoptr(RunResults) results = g_new0(RunResults, 1);
    return json && decode_results(results, json, path, error) ? g_steal_pointer(&results) : NULL;
}
