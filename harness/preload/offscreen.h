// Ends frames at glFinish() or at a readback, for applications that never swap.
#pragma once

#include "preload/protocol.h"

// Observes every context of the process from then on.
void offscreen_watch_frame_ends(PreloadFrameEnd frame_end);
