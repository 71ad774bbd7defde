// Pass boundaries, which the workload reports to the current context's observers. No GL header.
#pragma once

typedef enum { PASS_BEGIN, PASS_END } PassBoundary;

typedef struct {
    PassBoundary boundary;
    const char *name; // valid during the callback
} PassEvent;

// PASS_BEGIN precedes the harness's state reset, which observers do not see: one that overrides
// or caches state restores it here, and reads it again at the next draw.
void instrument_notify_pass(PassEvent event);
