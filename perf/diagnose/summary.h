// An analysis as a record: each stage with its experiments and its usual remedies.
#pragma once

#include "perf/diagnose/analysis.h"

// Sets every field of `result` except `name`, `passes` and `note`.
void summarize_samples(const Samples *samples, DiagnosisResult *result);
