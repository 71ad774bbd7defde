// The one runner: from a list of cases to results.json and the files that are derived from it.
#pragma once

#include "records/run_results.h"
#include "run/options.h"
#include "run/worker.h"
#include "suite/suite.h"

typedef struct Run Run;

// What a command has to run. The job's reply is a CaseResult.
typedef struct {
    const JobType *job_type;
    GPtrArray *names; // of the cases
    // May be NULL. The suite whose selected cases these are, so that applications share launches.
    const Suite *suite;
    void *data;
    // Fills an empty request of the job's type. The runner adds the output directory to a first
    // attempt, and `digest_only` to one that only confirms the image.
    void (*build_request)(void *data, guint index, void *request);
    // May be NULL. Adds to a result before it is shown, for instance its repeat command.
    void (*finish_case)(void *data, guint index, CaseResult *result);
    // May be NULL. Called before any request, with the indexes (as guint) that this shard runs.
    bool (*prepare)(void *data, const GArray *indexes, GError **error);
    const char *program;   // that serves as the worker; default: this one
    const char *directory; // the workers' working directory; default: the caller's
    bool without_gl;
    bool repeat_all; // every image is drawn a second time, in another process
    bool no_retry;   // no case is
} Plan;

// Locks the output directory and marks it incomplete. `options` must outlive the run.
Run *run_begin(const char *command, const Options *options, GError **error);

// The results so far, for a command's own parts.
RunResults *run_get_results(Run *run);

// Adds a result for each case of this shard. True even when cases fail or the run is interrupted.
// Plan.finish_case also sees the results that --resume takes from the journal, but not those of
// cases in --skips. If the results have a suite by now, its files are part of what shards and a
// resumed run must agree on.
bool run_execute(Run *run, const Plan *plan, GError **error);

// For a command that runs its cases itself: the indexes (as guint) of the names in this shard.
// Those in --skips get their results here, and are left out.
GArray *run_select_cases(Run *run, GPtrArray *names);

// Adds a result that no worker made, and takes it over. Every shard finds an orphan, so only the
// first keeps it.
void run_add_case(Run *run, CaseResult *result);

// Adds a failure for something that is stored under the name of a case which the suite lacks.
void run_fail_orphan(Run *run, const char *name, Cause cause, const char *message);

// For work after run_execute(), which leaves Ctrl-C blocked.
bool run_is_interrupted(Run *run);

// Writes the results, prints the summary, frees the run and returns the exit status.
// `error`, if not NULL, is what stopped the command; it is printed here.
int run_end(Run *run, const GError *error);

WorkerConfig run_get_worker_config(const Options *options);
