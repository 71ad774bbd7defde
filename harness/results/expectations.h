// Known failures, in deqp-runner's files: a baseline of statuses, and regular
// expressions for the cases to skip and for those that are flaky.
#pragma once

#include "records/case_result.h"

typedef struct Expectations Expectations;

// Each argument may be NULL; `skips` and `flakes` are lists of files.
Expectations *expectations_read(const char *baseline, char *const *skips, char *const *flakes,
                                GError **error);
void expectations_free(Expectations *expectations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectations, expectations_free)

// Of the files' contents; empty if there were none.
Digest expectations_get_digest(const Expectations *expectations);

bool expectations_is_skipped(const Expectations *expectations, const char *name);

// Whether the result failed in the way that the baseline says it does.
bool expectations_is_known_failure(const Expectations *expectations, const CaseResult *result);

// Makes the result an xfail, an xpass or a known flake, where it is one.
void expectations_apply(const Expectations *expectations, CaseResult *result);
