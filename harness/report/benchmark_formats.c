#include "report/benchmark_formats.h"

#include "base/json.h"

char *benchmark_format_google(const RunResults *results) {
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *context = cJSON_AddObjectToObject(json, "context");
    cJSON *benchmarks = cJSON_AddArrayToObject(json, "benchmarks");
    cJSON_AddStringToObject(context, "executable", "glassay");
    if (results->driver)
        cJSON_AddStringToObject(context, "renderer", results->driver->renderer);
    LIST_EACH (result, &results->cases) {
        const NumberList *samples = &result->timing.samples;
        for (guint i = 0; i < samples->count; i++) {
            cJSON *entry = json_append_object(benchmarks);
            cJSON_AddStringToObject(entry, "name", result->name);
            cJSON_AddStringToObject(entry, "run_name", result->name);
            cJSON_AddStringToObject(entry, "run_type", "iteration");
            cJSON_AddNumberToObject(entry, "repetitions", samples->count);
            cJSON_AddNumberToObject(entry, "repetition_index", i);
            cJSON_AddNumberToObject(entry, "iterations", 1);
            cJSON_AddNumberToObject(entry, "real_time", samples->items[i]);
            // The format needs it; only wall time is measured.
            cJSON_AddNumberToObject(entry, "cpu_time", samples->items[i]);
            cJSON_AddStringToObject(entry, "time_unit", "ms");
        }
    }
    return json_format(json);
}

char *benchmark_format_github(const RunResults *results) {
    g_autoptr(cJSON) entries = cJSON_CreateArray();
    LIST_EACH (result, &results->cases) {
        const CaseTiming *timing = &result->timing;
        if (timing->samples.count == 0)
            continue;
        g_autofree char *range =
            g_strdup_printf("± %.3g", (timing->high_ms.value - timing->low_ms.value) / 2);
        cJSON *entry = json_append_object(entries);
        cJSON_AddStringToObject(entry, "name", result->name);
        cJSON_AddStringToObject(entry, "unit", "ms");
        cJSON_AddNumberToObject(entry, "value", result->ms.value);
        cJSON_AddStringToObject(entry, "range", range);
    }
    return json_format(entries);
}
