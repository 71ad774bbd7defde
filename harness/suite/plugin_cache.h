// The cache of compiled plugins. The command selects a dependency list, and the digest of that
// list's current state selects the shared object, so a lookup runs no compiler. A plugin with an
// input that cannot be tracked is compiled on every run.
#pragma once

#include "suite/compiler.h"
#include "suite/dependencies.h"

typedef struct {
    const char *name; // of the technique
    Compiler compiler;
    char *path;        // result: the shared object
    GPtrArray *inputs; // result: as from dependencies_hash()
} PluginBuild;

void plugin_build_clear(PluginBuild *build);

// Sets the results if the cache has an up-to-date plugin. `states` is as for dependencies_hash().
bool plugin_cache_find(PluginBuild *build, GHashTable *states);

// Compiles the plugin and sets the results. Without a writable cache, the plugin is in a temporary
// directory that lasts as long as this process. Thread-safe.
bool plugin_cache_compile(PluginBuild *build, GError **error);
