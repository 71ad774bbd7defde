#include "records/case_timing.h"

#define COUNTER(id, key) [COUNTER_##id] = FIELD(CounterValues, values[COUNTER_##id], key)
DEFINE_RECORD(CounterValues, COUNTER(DRAWS, "draws"), COUNTER(DISPATCHES, "dispatches"),
              COUNTER(CLEARS, "clears"), COUNTER(BLITS, "blits"), COUNTER(MIPMAPS, "mipmaps"),
              COUNTER(STATE_CHANGES, "state_changes"), COUNTER(UNIFORM_UPDATES, "uniform_updates"),
              COUNTER(BYTES_UPLOADED, "bytes_uploaded"), COUNTER(BYTES_READ, "bytes_read"),
              COUNTER(BYTES_COPIED, "bytes_copied"), COUNTER(PRIMITIVES, "primitives"),
              COUNTER(SAMPLES, "samples"), COUNTER(VERTICES, "vertices"),
              COUNTER(VERTEX_INVOCATIONS, "vertex_invocations"),
              COUNTER(FRAGMENT_INVOCATIONS, "fragment_invocations"),
              COUNTER(COMPUTE_INVOCATIONS, "compute_invocations"));

DEFINE_ENUM(TimingVerdict, NULL, "inconclusive", "same", "slower", "faster", "changed", "new",
            "missing");

DEFINE_RECORD(CaseTiming, FIELD(CaseTiming, low_ms, "low"), FIELD(CaseTiming, high_ms, "high"),
              FIELD(CaseTiming, setup_ms, "setup_ms"), FIELD(CaseTiming, compile_ms, "compile_ms"),
              FIELD(CaseTiming, samples, "samples"),
              FIELD_OF(CaseTiming, counters, CounterValues, "counters"),
              FIELD_OF(CaseTiming, fallen_from, CounterValues, "fallen_from"),
              FIELD_OF(CaseTiming, verdict, TimingVerdict, "verdict"),
              FIELD(CaseTiming, decided, "decided"), FIELD(CaseTiming, round_count, "rounds"),
              FIELD(CaseTiming, ratio, "ratio"), FIELD(CaseTiming, ratio_low, "ratio_low"),
              FIELD(CaseTiming, ratio_high, "ratio_high"),
              FIELD(CaseTiming, baseline_ms, "other_ms"),
              FIELD(CaseTiming, baseline_samples, "other_samples"),
              FIELD_OF(CaseTiming, baseline_counters, CounterValues, "other_counters"),
              FIELD(CaseTiming, baseline_digest, "other_digest"));
