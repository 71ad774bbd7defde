// Applies an experiment to the current context's calls. No GL header.
//
// The workload's state queries return its own values throughout, and experiment_run_end() leaves
// the state that the workload has set. The experiment's own calls neither raise nor clear a GL
// error; a call that it drops is not validated. Commands inside a display list are not changed.
#pragma once

#include "instrument/counters.h"
#include "instrument/experiment/change.h"

// What one context keeps between runs: program variants and substitute objects.
typedef struct ExperimentCache ExperimentCache;

// `shared` is the cache of a context in the same share group, or NULL. These two make no GL call:
// the cache's GL objects are freed with the context.
ExperimentCache *experiment_cache_create(ExperimentCache *shared);
void experiment_cache_destroy(ExperimentCache *cache);

// After the survey. Bit N is set if VariantKind N would change a program that drew in it.
unsigned experiment_cache_find_needed_variants(ExperimentCache *cache);

// After a run with that kind of variant.
VariantCoverage experiment_cache_get_coverage(ExperimentCache *cache, VariantKind kind);

typedef struct ExperimentRun ExperimentRun;

// Builds any missing variants of the programs that drew in the survey; others run unchanged.
// Counters that are attached before the run count the calls as the driver gets them.
ExperimentRun *experiment_run_begin(ExperimentCache *cache, ExperimentChange change);

// Begins a run that changes nothing, and records each program's draws and primitive size, which
// the other runs depend on. `counters` has COUNT_PIPELINE, and stays attached until the run ends.
ExperimentRun *experiment_run_begin_survey(ExperimentCache *cache, CounterObserver *counters);

// The wall clock, without the time that the change excludes. Only differences are meaningful.
double experiment_run_read_clock_ms(const ExperimentRun *run);

// Frees `run`.
void experiment_run_end(ExperimentRun *run);
