// The maximum gain from optimising a stage: its share, adjusted for other work that the
// optimisation also removes, and for work that runs concurrently with the stage.
#pragma once

#include "perf/diagnose/analysis.h"

// Whether the follow-up belongs to a stage whose share is large enough to justify it.
bool is_follow_up_needed(const Analysis *analysis, ExperimentId follow_up);

// As a fraction of the frame's or the pass's time.
double estimate_gain(const Samples *samples, const Analysis *analysis, Stage stage);
