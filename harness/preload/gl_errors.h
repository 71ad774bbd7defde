// Records the GL errors that the application causes. Its own glGetError() still returns them.
//
// Naming the function takes a check after each call. A context has that check during its first
// frames and from its first error on, and otherwise one check at each frame's end.
#pragma once

#include "instrument/observer.h"
#include "preload/protocol.h"

// One for each context. It starts zeroed.
typedef struct {
    int frame_count; // that the context has ended, until that no longer matters
    bool has_error, is_attached;
} ErrorTracker;

// With the tracker's context current. These two make no GL call.
void gl_errors_attach(ErrorTracker *tracker);
void gl_errors_detach(ErrorTracker *tracker);

void gl_errors_end_frame(ErrorTracker *tracker);

// Fills in the errors of all contexts.
void gl_errors_report(PreloadFrame *frame);
