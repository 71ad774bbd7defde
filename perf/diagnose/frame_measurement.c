#include "perf/diagnose/frame_measurement.h"

static int ensure_pass_scope(ScopeTable *scopes, const char *name) {
    for (int i = 0; i < scopes->pass_count; i++)
        if (g_str_equal(scopes->pass_names[i], name))
            return FIRST_PASS_SCOPE + i;
    if (scopes->pass_count < MAX_FRAME_PASSES)
        g_strlcpy(scopes->pass_names[scopes->pass_count++], name, PASS_NAME_SIZE);
    return get_scope_count(scopes) - 1;
}

bool measure_frame(Workload *workload, FrameConfig config, ScopeTable *scopes,
                   FrameMeasurement *measurement) {
    FrameResult result;
    bool is_drawn = workload_run_frame(workload, &config, &result);
    *measurement = (FrameMeasurement){.ms[FRAME_SCOPE] = result.ms,
                                      .counters[FRAME_SCOPE] = result.counters,
                                      .variant_coverage = result.variant_coverage,
                                      .needed_variant_kinds = result.needed_variant_kinds};
    for (int i = 0; i < result.pass_count; i++) {
        int scope = ensure_pass_scope(scopes, result.passes[i].name);
        measurement->ms[scope] += result.passes[i].ms;
        measurement->counters[scope] = result.passes[i].counters;
    }
    return is_drawn;
}
