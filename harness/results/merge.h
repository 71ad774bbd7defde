// Joining the shards of a run.
#pragma once

#include "records/run_results.h"

// Reads the directories' results, and checks that they are all the shards of one run, each once.
// Returns their RunResults, in the order of `directories`.
GPtrArray *merge_read_shards(char *const *directories, GError **error);

// The complete run, with its cases sorted by name. They are moved out of the shards.
RunResults *merge_join_shards(const GPtrArray *shards);
