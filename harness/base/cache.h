// The cache directory and its size limits. An entry is a file or directory SECTION/NAME, where
// SECTION is "plugins", "shaders" or "durations". The caller frees every returned path.
#pragma once

#include "base/error.h"

// The absolute path of $GLASSAY_CACHE, or of glassay/ in the user's cache directory.
char *cache_get_root(void);

// Returns the path of an entry, which need not exist. Marks the entry as most recently used, and
// protects it from eviction by any process until this one exits.
char *cache_acquire(const char *section, const char *name);

// Evicts the least recently used entries until `section` is within its limits. It scans the
// section, so call it only when an entry is added.
void cache_trim(const char *section);
