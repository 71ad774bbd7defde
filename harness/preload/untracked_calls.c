#include "preload/untracked_calls.h"

#include <string.h>

#include "instrument/fast_forward/fast_forward.h"
#include "preload/contexts.h"
#include "preload/entry_points.h"
#include "preload/symbols.h"

GlFunction eglGetProcAddress(const char *name);
GlFunction glXGetProcAddressARB(const char *name);

static GlFunction find_real_function(const char *name) {
    if (strncmp(name, "egl", 3) == 0)
        return REAL(eglGetProcAddress)(name);
    if (strncmp(name, "glX", 3) == 0)
        return REAL(glXGetProcAddressARB)(name);
    if (strncmp(name, "gl", 2) == 0)
        return contexts_get_current() ? instrument_find_driver_function(name) : NULL;
    return __extension__(GlFunction) symbols_find_real(name);
}

GlFunction untracked_calls_begin(const char *name, _Atomic(GlFunction) *cache) {
    fast_forward_abandon(name);
    if (!*cache)
        *cache = find_real_function(name);
    return *cache ? *cache : (GlFunction)entry_points_ignore_call;
}

// Each of these takes at most six integers or pointers, which all travel in registers.
typedef uintptr_t Word;
typedef Word WordFunction(Word, Word, Word, Word, Word, Word);

#define DEFINE_HOOK(name)                                                                          \
    PRELOAD_EXPORT WordFunction name;                                                              \
    Word name(Word a0, Word a1, Word a2, Word a3, Word a4, Word a5) {                              \
        static _Atomic(GlFunction) cache;                                                          \
        return ((WordFunction *)untracked_calls_begin(#name, &cache))(a0, a1, a2, a3, a4, a5);     \
    }

DEFINE_HOOK(glXBindTexImageEXT)
DEFINE_HOOK(glXCopyContext)
DEFINE_HOOK(glXCopySubBufferMESA)
DEFINE_HOOK(glXCreateGLXPixmap)
DEFINE_HOOK(glXCreateGLXPixmapWithConfigSGIX)
DEFINE_HOOK(glXCreatePixmap)
DEFINE_HOOK(glXSwapBuffersMscOML)

DEFINE_HOOK(eglBindTexImage)
DEFINE_HOOK(eglCopyBuffers)
DEFINE_HOOK(eglCreateImage)
DEFINE_HOOK(eglCreateImageKHR)
DEFINE_HOOK(eglCreatePixmapSurface)
DEFINE_HOOK(eglCreatePlatformPixmapSurface)
DEFINE_HOOK(eglCreatePlatformPixmapSurfaceEXT)
DEFINE_HOOK(eglPostSubBufferNV)
DEFINE_HOOK(eglSwapBuffersRegionNOK)

DEFINE_HOOK(clCreateFromGLRenderbuffer)
DEFINE_HOOK(clCreateFromGLTexture)
DEFINE_HOOK(clCreateFromGLTexture2D)
DEFINE_HOOK(clCreateFromGLTexture3D)
DEFINE_HOOK(cuGraphicsGLRegisterImage)
