// A worker's contexts, one for each profile. Creating a context costs more than most tests, so one
// that a test has left clean is reused.
#pragma once

#include <glad/gl.h>

#include "driver/driver.h"

// Queried once for each profile.
typedef struct {
    Profile profile;
    int gl_version, glsl_version; // times 100
    GHashTable *extensions;
} ContextInfo;

typedef struct ContextPool ContextPool;

ContextPool *context_pool_new(Driver *driver);
void context_pool_free(ContextPool *pool);

// Makes current a context in its default state. NULL if the driver lacks the profile.
const ContextInfo *context_pool_acquire(ContextPool *pool, Profile profile);

// Prevents reuse of the context of `profile`.
void context_pool_invalidate(ContextPool *pool, Profile profile);

bool context_info_has_extension(const ContextInfo *context_info, const char *extension);
