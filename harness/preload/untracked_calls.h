// Functions that may reveal an image without any observer's knowledge, and so end fast-forwarding:
// the GL commands of single-vendor extensions, and sharing with another API.
#pragma once

#include "instrument/entry_points.h"

// Call it in the hook of such a function. Returns the real one, which it caches in `*cache`.
GlFunction untracked_calls_begin(const char *name, _Atomic(GlFunction) *cache);
