// Frame time over a grid of parameters.
#pragma once

#include "perf/grid.h"
#include "records/run_results.h"
#include "run/options.h"
#include "suite/suite.h"

typedef struct {
    const Suite *suite; // its one selected case
    const Grid *grid;
    const Options *options;
    double seconds; // for the timing; the minimum number of rounds runs whatever it is
    bool stages;    // look for where the bottleneck moves
} Sweep;

// Sets the driver and the sweep of `results`. If the case fails at some point, `result` says how.
// False only when the command must stop.
bool sweep_run(const Sweep *sweep, RunResults *results, CaseResult *result, GError **error);

// What sweep.c and crossover.c share.

// Fills the empty `request` for one point of the grid.
bool sweep_build_request(const Sweep *sweep, guint point, JobRequest *request, GError **error);

// A point's parameters, leaving out the axis `except` (may be NULL). The caller clears them.
ValueMap sweep_list_params(const Grid *grid, guint point, const Axis *except);

bool sweep_find_crossovers(const Sweep *sweep, SweepResult *result, GError **error);
