// Environment variables whose values are paths. A worker runs in its suite's root, and a relative
// path must still name what it names in the caller's working directory.
#pragma once

#include "base/record.h"

// Makes the relative paths in `env` absolute.
bool path_variables_resolve(StringMap *env, GError **error);

// Makes the relative paths in this process's environment absolute. Call it before any thread
// starts.
bool path_variables_resolve_inherited(GError **error);
