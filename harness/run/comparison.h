// The candidate (`--suite`) and the baseline (`--against`) of a comparison, each with its own
// driver and build.
#pragma once

#include "run/options.h"
#include "run/worker.h"
#include "suite/suite.h"

typedef struct {
    Suite *suite; // selected, with its plugins built; it may have no case
    WorkerConfig worker;
    char *program;
    StringMap env;
    GHashTable *by_name;
} ComparisonSide;

typedef struct {
    ComparisonSide candidate, baseline;
    GPtrArray *names; // the cases of the candidate, then those that only the baseline has
} Comparison;

// A suite that is a checkout of glassay itself is built with make and served by that build, so
// that a change to a shared helper shows. The baseline has the driver of `--against-driver`, and
// the variables of `--against-env` on top of `--env`. Each pattern must match on some side.
// Fails if both sides are the same suite, driver and environment, and there is no `--fault`.
Comparison *comparison_open(char *const *patterns, const Options *options, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// NULL if this side lacks the case.
const Case *comparison_find_case(const ComparisonSide *side, const char *name);

// For a case that the baseline does not list: the evidence that its checkout is incomplete, or NULL
// if the case is new.
const char *comparison_explain_missing_case(const Comparison *comparison, const char *name);

// Whether the baseline's directory for the goldens of this case exists and is empty, as an
// uninitialised submodule's does.
bool comparison_has_empty_golden_directory(const Comparison *comparison, const char *name);

// Fails the result of a case that the baseline has and cannot draw, unless --allow-broken-baseline
// matches it. Returns whether it did.
bool comparison_fail_broken_baseline(const Options *options, const char *reason,
                                     CaseResult *result);
