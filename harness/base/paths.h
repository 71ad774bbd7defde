// Where glassay's own files are. The caller frees every result.
#pragma once

// The running program.
char *paths_program(void);

// A path in the tree that holds bin/glassay, such as "include" or "share/glassay/glsl".
char *paths_installed(const char *relative);

// The cache entry SECTION/NAME, as from cache_acquire(), for a caller that creates it if it is
// missing. In that case the section is trimmed first.
char *paths_cache(const char *relative);
