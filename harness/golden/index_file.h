// golden/TECHNIQUE/index.json, laid out so that git merges independent approvals.
#pragma once

#include "records/golden_entry.h"

enum { GOLDEN_FORMAT = 1 };

// Adds a GoldenEntry to `entries` for each case, under the entry's own key. The error for a merge
// conflict or a Git LFS pointer includes the remedy.
bool index_file_read(const char *path, GHashTable *entries, GError **error);

// `case_names` gives the order: it includes every key of `entries`, and may include cases without
// an entry. The caller frees the text.
char *index_file_format(GHashTable *entries, const GPtrArray *case_names);
