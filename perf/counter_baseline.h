// Exact counters kept in a file, by fingerprint, as a gate with no noise.
#pragma once

#include "records/case_result.h"

typedef struct {
    char *name;
    CounterValues counters;
} StoredCounters;

typedef struct {
    char *id;
    Fingerprint fingerprint;
    LIST(StoredCounters) cases; // a map
} DriverCounters;

typedef struct {
    int format;
    LIST(DriverCounters) drivers; // a map
} CounterBaseline;

DECLARE_RECORD(CounterBaseline, counter_baseline)

// With `may_be_missing`, a missing file is an empty baseline.
bool counter_baseline_read(CounterBaseline *baseline, const char *path, bool may_be_missing,
                           GError **error);
bool counter_baseline_write(const CounterBaseline *baseline, const char *path, GError **error);

// Fails the result if a counter has risen, or if the baseline has nothing to compare it with.
void counter_baseline_check(const CounterBaseline *baseline, const DriverInfo *driver,
                            CaseResult *result);

// Stores the result's counters, and keeps those of other cases and fingerprints.
void counter_baseline_update(CounterBaseline *baseline, const DriverInfo *driver,
                             const CaseResult *result);

// Removes the cases under this driver's fingerprint that are not among `names`, and returns their
// names.
GPtrArray *counter_baseline_remove_orphans(CounterBaseline *baseline, const DriverInfo *driver,
                                           GPtrArray *names);
