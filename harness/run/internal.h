// What the runner's own files share.
#pragma once

#include "report/console.h"
#include "results/expectations.h"
#include "run/journal.h"
#include "run/run.h"

struct Run {
    const Options *options;
    OutputDirectory *output;
    RunResults *results;
    Console *console;
    Expectations *expectations;
    GHashTable *durations; // from --durations, or NULL
    Journal *journal;
    double started_ms;
    bool interrupted;
    // The directory is still the interrupted run's, and stays so if resuming fails.
    bool is_resume_pending;
};

// Applies the expectations to a finished result, and prints it.
void run_report_case(Run *run, CaseResult *result);

// Records a worker's driver, and fails if it is not the one that the run started with.
bool run_record_driver(Run *run, const DriverInfo *driver, GError **error);
