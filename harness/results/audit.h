// What the cases of an `audit` run say about each fault.
#pragma once

#include "records/run_results.h"

// A change is visible if it moves this many pixels by more than this many levels.
enum { AUDIT_PIXELS = 16, AUDIT_LEVELS = 8 };

bool audit_violates_invariant(const FaultResult *fault);
bool audit_is_caught(const FaultResult *fault);
bool audit_is_visible(const FaultResult *fault);

// Fills in results->audit, which names the faults that were injected. Sets results->problem if a
// visible fault passes the whole suite.
void audit_summarize(RunResults *results);
