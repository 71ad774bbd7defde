// A suite's golden/ directory: TECHNIQUE/CASE.png, TECHNIQUE/variants/ID/CASE.png, and
// TECHNIQUE/index.json with an entry a case.
#pragma once

#include "golden/transaction.h"
#include "records/golden_entry.h"
#include "suite/suite.h"

typedef struct GoldenStore GoldenStore;

// Readers share the suite's lock and a writer holds it alone, so a run never sees half an approval.
GoldenStore *golden_open(const Suite *suite, bool for_writing, GError **error);
void golden_free(GoldenStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoldenStore, golden_free)

const char *golden_get_directory(const GoldenStore *store);

// Reads a technique's index, once. A missing index is an empty one. The functions below need it.
bool golden_load_index(GoldenStore *store, const char *technique, GError **error);

// `name` is technique/case. NULL if the case was never approved.
const GoldenEntry *golden_find_entry(const GoldenStore *store, const char *name);

// Takes `entry` over; NULL removes it.
void golden_set_entry(GoldenStore *store, const char *name, GoldenEntry *entry);

// Writes the indexes that have changed.
bool golden_stage_indexes(const GoldenStore *store, Transaction *transaction, GError **error);

// A golden's path within the directory; `variant` may be NULL. The caller frees it.
char *golden_format_path(const char *name, const char *variant);

// For a worker: the case's entry, with a "path" in it and in each variant. A case that was never
// approved has only the path.
GoldenEntry *golden_copy_with_paths(const GoldenStore *store, const char *name);

// Fails if the case's reference image or one of its variants is a Git LFS pointer.
bool golden_check_pulled(const GoldenStore *store, const char *name, GError **error);

// The sorted names of goldens, in files or in an index, that have no case in the whole `suite`.
// Fails as golden_check_pulled() does, since such a golden cannot be pruned.
GPtrArray *golden_list_orphans(GoldenStore *store, const Suite *suite, GError **error);
