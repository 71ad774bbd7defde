// Measuring frames of a workload. FrameConfig and FrameResult hold no pointer, so they can be
// copied to and from another process.
#pragma once

#include "instrument/counters.h"
#include "instrument/experiment/change.h"

enum { MAX_FRAME_PASSES = 32, PASS_NAME_SIZE = 128 };

// With all fields 0, one frame is timed and no call is intercepted.
typedef struct {
    int frame_count;         // of consecutive frames; 0 means 1
    unsigned counter_groups; // a set of CounterGroup
    bool per_pass;           // waits for the driver after each pass, and fills in `passes`
    ExperimentChange change; // may exclude time from the results' `ms`
    // Records each program's work, which every later `change` depends on. It needs COUNT_PIPELINE,
    // one frame and no `change`.
    bool survey_programs;
} FrameConfig;

typedef struct {
    char name[PASS_NAME_SIZE];
    double ms;
    Counters counters;
} PassResult;

// Times are means per frame, and counters are totals.
typedef struct {
    // From the first call until the driver has finished. Timer queries are wrong on llvmpipe.
    double ms;
    double cpu_ms; // of all threads in the workload's process
    bool blocked;  // the rendering thread made a voluntary context switch
    Counters counters;
    unsigned needed_variant_kinds; // of a survey: bit N if VariantKind N would change a program
    VariantCoverage variant_coverage;
    // In the order of their first end. Passes of one name share an entry, and the last entry,
    // "(the rest)", takes all that exceed the limit.
    int pass_count;
    PassResult passes[MAX_FRAME_PASSES];
} FrameResult;

// Applies a FrameConfig, for implementations of Workload. It runs in the workload's process with
// its context current, and only between frames, so it need not own the frame loop:
//
//     frame_runner_begin(runner, config);
//     do draw(); while (frame_runner_finish_frame(runner));
//     frame_runner_end(runner, result);
typedef struct FrameRunner FrameRunner;

// One for each context, created before the workload's first GL call. Freeing it makes no GL call.
FrameRunner *frame_runner_new(void);
void frame_runner_free(FrameRunner *runner);

void frame_runner_begin(FrameRunner *runner, const FrameConfig *config);

// Waits for the driver, and returns whether the configuration requires another frame.
bool frame_runner_finish_frame(FrameRunner *runner);

// Required after every frame_runner_begin(), even if a frame failed.
void frame_runner_end(FrameRunner *runner, FrameResult *result);
