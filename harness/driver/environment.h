// The environment of a worker. Nothing here loads GL.
#pragma once

#include "base/record.h"

// Whether glassay knows the name: osmesa, llvmpipe, softpipe, zink, gpu or gpu:N.
bool environment_check_driver(const char *driver, GError **error);

// Removes from this process the inherited variables that change what a driver draws, with a notice.
// Fails on one that asks for another driver than `driver` (NULL: the default).
bool environment_drop_inherited(const char *driver, GError **error);

// Adds `--env` assignments, which may be NULL, to `env`, and sorts it by name.
bool environment_parse(char *const *assignments, StringMap *env, GError **error);
