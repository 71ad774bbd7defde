// Queries a driver's description and fingerprint.
#pragma once

#include "records/fingerprint.h"

bool describe_is_software(const char *renderer);

// Whether `renderer` is what the driver of this --driver name reports.
bool describe_is_renderer_named(const char *name, const char *renderer);

// A digest of the CPU and of every `--env` variable that could affect a compiled shader, including
// those that are not in the fingerprint. It is available before a driver loads.
Digest describe_cache_key(const StringMap *env);

// Fills the empty `info` from the current context.
void describe_driver(const char *name, const char *backend, const StringMap *env, DriverInfo *info);

// Derives the fingerprint from the other fields of `info`. Mesa selects its configuration by
// `program_name`.
void describe_build_fingerprint(DriverInfo *info, const char *program_name);
