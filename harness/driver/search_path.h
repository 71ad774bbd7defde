// The loader skips a directory that lacks the library, and falls back to the system's Mesa. A
// comparison of two builds would then compare that Mesa with itself.
#pragma once

#include "base/error.h"

// Once the driver is loaded: fails if the directories of `search_path` contain no library, or
// contain a Mesa that was not loaded.
bool search_path_check(const char *search_path, GError **error);
