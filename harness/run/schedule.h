// Which cases a shard runs, and in what order. A job is an index into `names`.
#pragma once

#include <glib.h>

enum { SCHEDULE_MAX_SHARDS = 4096 };

// The shard of each name, from 1. It depends on the set of names and on `durations` (which may be
// NULL) alone, so every machine works out the same. The caller frees the array.
int *schedule_shards(const GPtrArray *names, GHashTable *durations, int shards);

// Reorders `jobs`, an array of guint, so that no long case is left to run alone at the end.
void schedule_longest_first(GArray *jobs, const GPtrArray *names, GHashTable *durations);

void schedule_shuffle(GArray *jobs, const char *seed);
