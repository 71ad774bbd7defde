// Compiles each technique.c into a shared object in the cache. See suite/plugin_cache.h.
#pragma once

#include "suite/suite.h"

// Sets `plugin` and extends `inputs` for each technique with a selected case, running up to `jobs`
// compilers. The compiler is $CC or cc, and $GLASSAY_CFLAGS adds flags.
bool plugin_prepare(Suite *suite, int jobs, GError **error);
