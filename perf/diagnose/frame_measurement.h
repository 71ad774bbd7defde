// Measures one frame of a workload under one change, and files the results by scope.
#pragma once

#include "workload/workload.h"

// Scope 0 is the frame, and the others are its passes. A pass has the same scope in every frame,
// and the last scope takes all passes that exceed the limit.
enum { FRAME_SCOPE = 0, FIRST_PASS_SCOPE, MAX_SCOPES = FIRST_PASS_SCOPE + MAX_FRAME_PASSES };

typedef struct {
    int pass_count;
    char pass_names[MAX_FRAME_PASSES][PASS_NAME_SIZE];
} ScopeTable;

static inline int get_scope_count(const ScopeTable *scopes) {
    return FIRST_PASS_SCOPE + scopes->pass_count;
}

typedef struct {
    double ms[MAX_SCOPES];
    Counters counters[MAX_SCOPES];
    VariantCoverage variant_coverage;
    unsigned needed_variant_kinds; // as in FrameResult
} FrameMeasurement;

// Adds new passes to `scopes`. False if the frame fails.
bool measure_frame(Workload *workload, FrameConfig config, ScopeTable *scopes,
                   FrameMeasurement *measurement);
