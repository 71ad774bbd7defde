#include "perf/diagnose/summary.h"

#include <math.h>

#include "perf/diagnose/gain.h"

enum { MAX_LISTED = 5 };

static const struct {
    ExperimentId experiments[MAX_LISTED]; // BASELINE ends the list
    const char *remedies[MAX_LISTED];
} stages[STAGE_COUNT] = {
    [STAGE_CPU] = {{ONE_PRIMITIVE, CALLS_ONLY, LARGE_CALLS, SHORT_LARGE_CALLS},
                   {"Merge draws by instancing, multi-draw or shared buffers.",
                    "Sort by program and texture, and skip state that is already set.",
                    "Run a CPU profiler: the time may be in the technique's own code."}},
    [STAGE_TRANSFER] = {{NO_TRANSFERS, SHORT_NO_TRANSFERS},
                        {"Upload only what changed, and keep constant data in the driver.",
                         "Use smaller types, in the format in which they are stored.",
                         "Read back through a pixel buffer, a frame or two later."}},
    [STAGE_VERTEX] = {{RASTERIZER_DISCARD, ONE_PRIMITIVE},
                      {"Draw fewer vertices: levels of detail, culling, less tessellation.",
                       "Index the meshes and order them for the vertex cache.",
                       "Move work that is the same for a whole object out of the vertex stages."}},
    [STAGE_SETUP] = {{NO_PIXELS, ALL_CULLED, RASTERIZER_DISCARD, ASSEMBLY_ONLY,
                      SHORT_ASSEMBLY_ONLY},
                     {"Use fewer, larger triangles: those of a few pixels cost the most for each.",
                      "Cull back faces and hidden objects.",
                      "Pass fewer values to the fragment shader."}},
    [STAGE_FRAGMENT] = {{TRIVIAL_SHADER, BARE_SHADER, NO_FETCHES, QUARTER_PIXELS},
                        {"Shade fewer pixels: a lower resolution, front to back, a depth pre-pass.",
                         "Shorten loops, and move smooth terms to the vertex shader or a table.",
                         "Avoid discard and depth writes, which turn the early depth test off."}},
    [STAGE_TEXTURE] = {{NO_FETCHES, TINY_TEXTURES, NO_COORDINATES},
                       {"Fetch less: fewer taps, separable filters, packed channels.",
                        "If tiny textures help, use mipmaps, compression or narrower formats.",
                        "Filter more cheaply: less anisotropy, bilinear for trilinear."}},
    [STAGE_FRAMEBUFFER] = {{NO_PIXELS, CHEAP_TARGET, QUARTER_PIXELS},
                           {"Reduce overdraw, and blend only where it shows.",
                            "Use narrower formats, fewer attachments or fewer samples.",
                            "Drop clears and copies whose result is overwritten."}},
    [STAGE_COMPUTE] = {{NO_DISPATCHES, SHORT_NO_DISPATCHES},
                       {"Dispatch fewer invocations, or spread the work over frames.",
                        "Let neighbouring invocations read neighbouring memory, and share it.",
                        "Merge dispatches, and narrow the barriers between them."}},
};

static double round_for_output(double value) {
    return round(value * 1e4) / 1e4;
}

static Estimate round_estimate(Estimate estimate) {
    return (Estimate){round_for_output(estimate.value), round_for_output(fmax(estimate.low, 0)),
                      round_for_output(estimate.high)};
}

static WorkSummary summarize_counters(const Counters *counters) {
    return (WorkSummary){.draws = (double)counters->call_counts[WORK_DRAW],
                         .dispatches = (double)counters->call_counts[WORK_DISPATCH],
                         .transfers = (double)count_transfer_calls(counters),
                         .primitives = (double)counters->pipeline.counts[PIPELINE_PRIMITIVES],
                         .samples = (double)counters->pipeline.counts[PIPELINE_SAMPLES]};
}

static char *format_note(const ExperimentSamples *measured) {
    if (measured->has_failed)
        return g_strdup("the technique fails under it");
    if (measured->unchanged_program_count)
        return g_strdup_printf("%d of the programs could not be changed",
                               measured->unchanged_program_count);
    if (measured->deviation.counter_name)
        return g_strdup_printf("it changed the %s by %+.0f%%", measured->deviation.counter_name,
                               (measured->deviation.factor - 1) * 100);
    return measured->has_open_loops ? g_strdup("a loop may depend on the texels that it changed")
                                    : NULL;
}

static void append_experiment(const Samples *samples, ExperimentId id, StageResult *stage) {
    const ExperimentSamples *measured = &samples->experiments[id];
    if (!measured->is_applicable || (measured->ratio_count == 0 && !measured->has_failed))
        return;
    ExperimentResult *result = LIST_APPEND(&stage->experiments);
    result->name = g_strdup(experiments[id].name);
    result->note = format_note(measured);
    if (measured->has_failed)
        return;
    Estimate ratio = round_estimate(estimate_ratio(samples, id));
    result->ratio = wrap_number(ratio.value);
    result->low = wrap_number(ratio.low);
    result->high = wrap_number(ratio.high);
    result->counters = g_new(WorkSummary, 1);
    *result->counters = summarize_counters(&measured->counters);
}

void summarize_samples(const Samples *samples, DiagnosisResult *result) {
    Analysis analysis = analyze_samples(samples);
    double ms = get_median_baseline_ms(samples);
    result->ms = round_for_output(ms);
    result->round_count = samples->round_count;
    result->bottleneck = analysis.bottleneck;
    result->counters = summarize_counters(&samples->experiments[BASELINE].counters);
    for (int rank = 0; rank < STAGE_COUNT; rank++) {
        Stage stage = analysis.ranking[rank];
        Estimate share = round_estimate(analysis.shares[stage]);
        StageResult *entry = LIST_APPEND(&result->stages);
        *entry = (StageResult){stage, share.value, share.low, share.high,
                               .gain_ms =
                                   round_for_output(estimate_gain(samples, &analysis, stage) * ms)};
        for (int i = 0; i < MAX_LISTED && stages[stage].experiments[i] != BASELINE; i++)
            append_experiment(samples, stages[stage].experiments[i], entry);
        for (int i = 0; i < MAX_LISTED && stages[stage].remedies[i]; i++)
            string_list_append(&entry->remedies, stages[stage].remedies[i]);
    }
}
