// Exact counts of a context's work. Unlike times, they repeat from run to run on one driver.
// No GL header.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WORK_DRAW,
    WORK_DISPATCH,
    WORK_CLEAR,
    WORK_BLIT,
    WORK_MIPMAP,
    WORK_UPLOAD,
    WORK_READBACK,
    WORK_COPY, // between two of the driver's objects, pixel buffers included
    WORK_KIND_COUNT,
} WorkKind;

typedef enum {
    PIPELINE_PRIMITIVES, // as they leave the last vertex stage
    PIPELINE_SAMPLES,    // that pass the depth and stencil tests
    PIPELINE_VERTICES,   // this and the following need ARB_pipeline_statistics_query
    PIPELINE_VERTEX_INVOCATIONS,
    PIPELINE_FRAGMENT_INVOCATIONS,
    PIPELINE_COMPUTE_INVOCATIONS,
    PIPELINE_COUNTER_COUNT,
} PipelineCounter;

typedef struct {
    uint64_t counts[PIPELINE_COUNTER_COUNT];
    bool available[PIPELINE_COUNTER_COUNT];
} PipelineCounts;

typedef struct {
    uint64_t call_counts[WORK_KIND_COUNT], byte_counts[WORK_KIND_COUNT];
    double mapped_ms; // between mapping a buffer and unmapping it, with no other work in between
    uint64_t state_change_count, uniform_update_count;
    PipelineCounts pipeline;
} Counters;

// Each group intercepts only the calls that it needs.
typedef enum {
    COUNT_TRANSFERS = 1 << 0, // uploads, readbacks, copies and `mapped_ms`
    COUNT_RENDERING = 1 << 1, // the other kinds of work
    COUNT_STATE = 1 << 2,     // state changes and uniform updates
    COUNT_PIPELINE = 1 << 3,
    COUNT_ALL = (1 << 4) - 1,
} CounterGroup;

typedef struct CounterObserver CounterObserver;

// Starts counting in the current context. `groups` is a set of CounterGroup. Calls that an
// observer attached later drops are not counted.
CounterObserver *counters_attach(unsigned groups);

// Returns the totals so far. With COUNT_PIPELINE, it waits for the driver.
Counters counters_read(CounterObserver *observer);

// Returns the final totals, and frees the observer.
Counters counters_detach(CounterObserver *observer);

typedef struct {
    const char *name; // as in results and counter baselines
    uint64_t value;
} NamedCounter;

enum { MAX_NAMED_COUNTERS = 16 };

// Lists the reported counters, without those that the driver lacks. Returns their number.
int counters_list(const Counters *counters, NamedCounter list[MAX_NAMED_COUNTERS]);
