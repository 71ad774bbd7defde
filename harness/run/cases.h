// From the command line to what workers need to draw a suite's cases.
#pragma once

#include "golden/store.h"
#include "run/options.h"
#include "run/worker.h"

// Opens the suite at `path` (as for suite_open), selects the cases and builds their plugins.
Suite *cases_open(const char *path, char *const *patterns, const Options *options, GError **error);

// The same, for a command that takes exactly one case; it is suite->cases->pdata[0].
Suite *cases_open_one(const char *path, const char *name, const Options *options, GError **error);

// The case with `--set` and `--fault`, which cases_open() has checked.
JobRequest cases_build_request(const Suite *suite, const Case *test, const Options *options);

// For a worker that draws the suite's cases. It runs in the suite's root.
WorkerConfig cases_get_worker_config(const Suite *suite, const Options *options);

// Opens such a worker.
Worker *cases_open_worker(const Suite *suite, const Options *options, GError **error);

// Whether the suite stores a golden image under this name, with or without such a case.
bool cases_has_golden(const Suite *suite, const char *name);

// Fails a case that the driver skipped and that has no golden: nothing shows that it was ever
// drawn.
void cases_fail_if_untested(const Suite *suite, CaseResult *result);

// Opens the goldens of the selected cases for reading.
GoldenStore *cases_open_goldens(const Suite *suite, GError **error);
