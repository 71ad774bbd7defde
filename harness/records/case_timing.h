// What `bench` measures for one case.
#pragma once

#include "base/record.h"

typedef enum {
    COUNTER_DRAWS,
    COUNTER_DISPATCHES,
    COUNTER_CLEARS,
    COUNTER_BLITS,
    COUNTER_MIPMAPS,
    COUNTER_STATE_CHANGES,
    COUNTER_UNIFORM_UPDATES,
    COUNTER_BYTES_UPLOADED,
    COUNTER_BYTES_READ,
    COUNTER_BYTES_COPIED,
    COUNTER_PRIMITIVES,
    COUNTER_SAMPLES,
    COUNTER_VERTICES,
    COUNTER_VERTEX_INVOCATIONS,
    COUNTER_FRAGMENT_INVOCATIONS,
    COUNTER_COMPUTE_INVOCATIONS,
    COUNTER_COUNT,
} CounterId;

// A counter that the driver lacks is unset.
typedef struct {
    OptionalNumber values[COUNTER_COUNT];
} CounterValues;

typedef enum {
    TIMING_UNSET,
    TIMING_INCONCLUSIVE,
    TIMING_SAME,
    TIMING_SLOWER,
    TIMING_FASTER,
    TIMING_CHANGED, // the two images differ
    TIMING_NEW,     // the baseline lacks the case
    TIMING_MISSING, // only the baseline has the case, or can draw it
} TimingVerdict;

// The frame time itself is CaseResult.ms. Bounds are those of 95% intervals.
typedef struct {
    OptionalNumber low_ms, high_ms, setup_ms, compile_ms;
    NumberList samples;
    CounterValues *counters;
    CounterValues *fallen_from; // the stored values of the counters that have decreased

    // In a comparison:
    TimingVerdict verdict;
    OptionalBool decided;
    int round_count;
    OptionalNumber ratio, ratio_low, ratio_high, baseline_ms;
    NumberList baseline_samples;
    CounterValues *baseline_counters;
    Digest baseline_digest;
} CaseTiming;

DECLARE_RECORD(CounterValues, counter_values)
DECLARE_RECORD(CaseTiming, case_timing)
DECLARE_ENUM(TimingVerdict, timing_verdict)

static inline const char *counter_get_name(CounterId counter) {
    return CounterValues_type.fields[counter].key;
}
