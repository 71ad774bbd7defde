// Counts the application's frames, and stops at those that the worker requests.
#pragma once

#include "preload/capture.h"

// Call it after a context has become current. The first call connects to the worker.
void frames_start(void);

// Whether a swap ends a frame. It never does in a process that no worker launched.
bool frames_end_at_swap(void);

// Blocks if the worker has requested this frame, whose image is in `source`. Returns the number of
// the next frame.
int frames_end(CaptureSource source);

// Call it with that number, after the swap if there is one.
void frames_begin(int frame);

// Blocks for good, unless the calling thread is serving the worker.
void frames_request_relaunch(const char *reason);

// For an observer, whose callbacks cannot serve the worker. The frame ends when this thread's
// current or next glFlush(), glFinish() or readback returns.
void frames_request_end(CaptureSource source);

// The entry points of those commands call this last.
void frames_end_if_requested(void);
