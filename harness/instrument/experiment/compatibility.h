// Whether the current context has display lists, immediate mode and the alpha test.
#pragma once

#include "instrument/capabilities.h"

static inline bool is_compatibility_context(void) {
    if (gl_get_capabilities()->is_es)
        return false;
    if (gl_has_version(32, 0))
        return gl_get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    return !gl_has_version(31, 0) || gl_has_extension("GL_ARB_compatibility");
}
