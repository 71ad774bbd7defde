// Finds the program of a command, and checks that a library can be preloaded into it.
#pragma once

#include "base/error.h"

// Resolves `name` as a shell in `directory` with this `search_path` would. The caller frees the
// absolute path.
char *executable_find(const char *name, const char *directory, const char *search_path,
                      GError **error);

// Fails if the dynamic loader would ignore LD_PRELOAD for this file.
bool executable_check_preloadable(const char *path, GError **error);
