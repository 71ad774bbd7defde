#include "perf/diagnose/experiment.h"

#include <glib.h>
#include <math.h>

enum {
    ALL = PRESERVE_ALL,
    ALL_BUT_SAMPLES = PRESERVE_GEOMETRY | PRESERVE_COMPUTE,
    SHORT = CHANGE_ONE_PRIMITIVE,
    // With fewer draws, the cost of calls is too small for a change in it to matter.
    MIN_DRAWS_FOR_CONTROLS = 40,
};

static const double min_deviation = 0.02;

const Experiment experiments[EXPERIMENT_COUNT] = {
    [BASELINE] = {"baseline", .control = ONE_PRIMITIVE},
    [TINY_TEXTURES] = {"tiny textures", {VARIANT_TINY_TEXTURES, 0}, ALL, .is_informational = true},
    [NO_FETCHES] = {"no fetches", {VARIANT_NO_FETCHES, 0}, ALL, .control = SHORT_NO_FETCHES},
    [TRIVIAL_SHADER] = {"trivial shader",
                        {VARIANT_TRIVIAL, 0},
                        ALL,
                        .control = SHORT_TRIVIAL_SHADER},
    [BARE_SHADER] = {"bare shader", {VARIANT_BARE, 0}, ALL, .control = SHORT_BARE_SHADER},
    [CHEAP_TARGET] = {"cheap target",
                      {.flags = CHANGE_CHEAP_TARGET},
                      ALL,
                      .is_informational = true},
    [QUARTER_PIXELS] = {"quarter pixels",
                        {.flags = CHANGE_QUARTER_PIXELS},
                        ALL_BUT_SAMPLES,
                        .is_informational = true},
    [NO_PIXELS] = {"no pixels",
                   {VARIANT_BARE, CHANGE_NO_PIXELS},
                   ALL_BUT_SAMPLES,
                   .control = SHORT_NO_PIXELS},
    [ALL_CULLED] = {"all culled",
                    {.flags = CHANGE_CULL},
                    ALL_BUT_SAMPLES,
                    .is_informational = true},
    [RASTERIZER_DISCARD] = {"rasteriser discard",
                            {.flags = CHANGE_DISCARD},
                            ALL_BUT_SAMPLES,
                            .control = SHORT_DISCARD},
    [ONE_PRIMITIVE] = {"one primitive", {.flags = SHORT}, .preserved = PRESERVE_COMPUTE},
    [NO_TRANSFERS] = {"no transfers", {.flags = CHANGE_NO_TRANSFERS}, .preserved = ALL},
    [NO_DISPATCHES] = {"no dispatches",
                       {.flags = CHANGE_NO_DISPATCHES},
                       .preserved = PRESERVE_GEOMETRY | PRESERVE_SAMPLES},
    [CALLS_ONLY] = {"calls only",
                    .change = {.flags = SHORT | CHANGE_NO_TRANSFERS | CHANGE_NO_DISPATCHES}},
    [SHORT_NO_TRANSFERS] = {"one primitive, no transfers",
                            {.flags = SHORT | CHANGE_NO_TRANSFERS},
                            .preserved = PRESERVE_COMPUTE},
    [SHORT_NO_DISPATCHES] = {"one primitive, no dispatches",
                             .change = {.flags = SHORT | CHANGE_NO_DISPATCHES}},
    [SHORT_NO_FETCHES] = {"one primitive, no fetches", .change = {VARIANT_NO_FETCHES, SHORT}},
    [SHORT_TRIVIAL_SHADER] = {"one primitive, trivial shader", .change = {VARIANT_TRIVIAL, SHORT}},
    [SHORT_BARE_SHADER] = {"one primitive, bare shader", .change = {VARIANT_BARE, SHORT}},
    [SHORT_NO_PIXELS] = {"one primitive, no pixels",
                         .change = {VARIANT_BARE, SHORT | CHANGE_NO_PIXELS}},
    [SHORT_DISCARD] = {"one primitive, discard", .change = {.flags = SHORT | CHANGE_DISCARD}},
    [NO_COORDINATES] = {"no coordinates", {VARIANT_NO_COORDINATES, 0}, .preserved = ALL},
    [ASSEMBLY_ONLY] = {"assembly only", .change = {VARIANT_EMPTY, CHANGE_DISCARD}},
    [SHORT_ASSEMBLY_ONLY] = {"one primitive, assembly only",
                             .change = {VARIANT_EMPTY, SHORT | CHANGE_DISCARD}},
    [LARGE_CALLS] = {"large calls alone", {.flags = CHANGE_AWAIT_CALLS}, .preserved = ALL},
    [SHORT_LARGE_CALLS] = {"one primitive, large calls alone",
                           .change = {.flags = SHORT | CHANGE_NO_DISPATCHES | CHANGE_AWAIT_CALLS}},
};

CounterDeviation find_counter_deviation(unsigned preserved, const Counters *baseline,
                                        const Counters *changed) {
    static const struct {
        PreservedWork work;
        PipelineCounter counter;
        const char *name;
    } checks[] = {{PRESERVE_GEOMETRY, PIPELINE_VERTICES, "vertices"},
                  {PRESERVE_GEOMETRY, PIPELINE_PRIMITIVES, "primitives"},
                  {PRESERVE_SAMPLES, PIPELINE_SAMPLES, "samples"},
                  {PRESERVE_COMPUTE, PIPELINE_COMPUTE_INVOCATIONS, "compute invocations"}};
    CounterDeviation largest = {NULL, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        double factor = ((double)changed->pipeline.counts[checks[i].counter] + 1) /
                        ((double)baseline->pipeline.counts[checks[i].counter] + 1);
        if ((preserved & checks[i].work) &&
            fabs(log(factor)) > fmax(min_deviation, fabs(log(largest.factor))))
            largest = (CounterDeviation){checks[i].name, factor};
    }
    return largest;
}

bool experiment_is_applicable(ExperimentId id, const Counters *counters) {
    const uint64_t *calls = counters->call_counts;
    bool has_transfers = count_transfer_calls(counters) > 0;
    switch (id) {
    case BASELINE:
    case ONE_PRIMITIVE:
    case LARGE_CALLS:
    case SHORT_LARGE_CALLS:
        return true;
    case NO_TRANSFERS:
    case SHORT_NO_TRANSFERS:
        return has_transfers;
    case NO_DISPATCHES:
    case SHORT_NO_DISPATCHES:
        return calls[WORK_DISPATCH] > 0;
    case CALLS_ONLY:
        return has_transfers || calls[WORK_DISPATCH] > 0;
    default:
        if (id >= FIRST_CONTROL && id < FIRST_FOLLOW_UP)
            return calls[WORK_DRAW] >= MIN_DRAWS_FOR_CONTROLS;
        return calls[WORK_DRAW] + calls[WORK_CLEAR] + calls[WORK_BLIT] + calls[WORK_MIPMAP] > 0;
    }
}
