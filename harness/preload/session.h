// Serves the worker's requests. One thread at a time calls these, with its context current.
#pragma once

#include "preload/capture.h"

// Attaches the launch's observers and connects. Returns the first frame that the worker requests.
int session_begin(const PreloadLaunch *launch);

// Reports that the requested frame has ended, and blocks. Returns the next requested frame.
int session_serve_frame(CaptureSource source);

// Answers every request with `needs_relaunch`, until the worker ends the process.
_Noreturn void session_request_relaunch(const char *reason);
