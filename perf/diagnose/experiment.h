// The experiments. Each changes the load on some stages, and must preserve the work of the others.
#pragma once

#include "instrument/counters.h"
#include "instrument/experiment/change.h"

typedef enum {
    BASELINE,
    TINY_TEXTURES,
    NO_FETCHES,
    TRIVIAL_SHADER,
    BARE_SHADER,
    CHEAP_TARGET,
    QUARTER_PIXELS,
    NO_PIXELS,
    ALL_CULLED,
    RASTERIZER_DISCARD,
    ONE_PRIMITIVE,
    NO_TRANSFERS,
    NO_DISPATCHES,
    CALLS_ONLY,
    // SHORT_ adds ONE_PRIMITIVE to an experiment. These two are for draws that depend on the
    // dropped calls.
    SHORT_NO_TRANSFERS,
    SHORT_NO_DISPATCHES,
    // Controls. A state change also changes the driver's cost for each call, and the same change
    // with one primitive in each draw measures by how much.
    SHORT_NO_FETCHES,
    SHORT_TRIVIAL_SHADER,
    SHORT_BARE_SHADER,
    SHORT_NO_PIXELS,
    SHORT_DISCARD,
    // Follow-ups, for the gain of a stage with a large share.
    NO_COORDINATES,
    ASSEMBLY_ONLY,
    SHORT_ASSEMBLY_ONLY,
    LARGE_CALLS,
    SHORT_LARGE_CALLS,
    EXPERIMENT_COUNT,
    FIRST_CONTROL = SHORT_NO_FETCHES,
    FIRST_FOLLOW_UP = NO_COORDINATES,
} ExperimentId;

typedef enum {
    PRESERVE_GEOMETRY = 1 << 0,
    PRESERVE_SAMPLES = 1 << 1,
    PRESERVE_COMPUTE = 1 << 2,
    PRESERVE_ALL = (1 << 3) - 1,
} PreservedWork;

typedef struct {
    const char *name;
    ExperimentChange change;
    unsigned preserved;    // a set of PreservedWork
    ExperimentId control;  // BASELINE for none
    bool is_informational; // it is reported, but no share depends on it
} Experiment;

extern const Experiment experiments[EXPERIMENT_COUNT];

static inline uint64_t count_transfer_calls(const Counters *counters) {
    const uint64_t *calls = counters->call_counts;
    return calls[WORK_UPLOAD] + calls[WORK_READBACK] + calls[WORK_COPY];
}

typedef struct {
    const char *counter_name; // NULL if no counter deviates
    double factor;
} CounterDeviation;

// The largest relative change among the counters of `preserved`, a set of PreservedWork.
CounterDeviation find_counter_deviation(unsigned preserved, const Counters *baseline,
                                        const Counters *changed);

// Whether a frame or pass with these counters has any work that the experiment removes.
bool experiment_is_applicable(ExperimentId id, const Counters *counters);
