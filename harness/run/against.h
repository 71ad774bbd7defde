// `check --against`: what each case is compared with when a baseline replaces the goldens.
#pragma once

#include "golden/store.h"
#include "run/comparison.h"
#include "run/run.h"

typedef struct Against Against;

// `goldens` are the candidate's. All the arguments must outlive the result.
Against *against_open(const Comparison *comparison, GoldenStore *goldens, const Options *options,
                      GError **error);
void against_free(Against *against);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Against, against_free)

// Has the baseline draw the candidate's cases with these indexes, except those re-approved.
bool against_draw_baseline(Against *against, const GArray *indexes, Run *run, GError **error);

// The baseline's image. NULL leaves the case to its golden: it was re-approved, or the baseline
// lacks it or could not draw it.
const GoldenEntry *against_find_image(const Against *against, const char *name);

// Says in a finished result why it was left to its golden, if it was. Fails the result if the
// reason is a broken baseline.
void against_finish_case(const Against *against, CaseResult *result);

// Adds a result for each case that only the baseline has. It fails unless its golden went too.
bool against_add_removed_cases(const Against *against, Run *run, GError **error);
