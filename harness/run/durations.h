// How long cases took before, as a table from name to a double of milliseconds.
#pragma once

#include "records/run_results.h"

// `path` is an earlier run's directory, its results.csv or its results.json.
GHashTable *durations_read(const char *path, GError **error);

// The long cases of earlier runs with the same `key`, from the cache. It may be empty.
GHashTable *durations_load_cached(const char *key);

// Updates `known` from the results, and writes it to the cache if it has changed much.
void durations_update_cache(const char *key, GHashTable *known, const RunResults *results);

// `durations` may be NULL.
double durations_get(GHashTable *durations, const char *name, double fallback);
