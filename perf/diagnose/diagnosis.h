// Selects the experiments for a workload, and measures them in rounds until the verdict converges.
#pragma once

#include "workload/workload.h"

enum { DEFAULT_DIAGNOSIS_SECONDS = 8 };

typedef struct {
    double start_ms; // the budget includes the workload's setup
    // A budget below the default is exceeded until there are enough rounds for an interval.
    double budget_seconds;
    bool per_pass;
} DiagnosisOptions;

// The workload has rendered the case's frame. Returns NULL if an unchanged frame fails.
DiagnosisResult *diagnose_workload(Workload *workload, DiagnosisOptions options);
