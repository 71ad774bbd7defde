// The EGL hooks.
#include "preload/driver_call.h"
#include "preload/frames.h"
#include "preload/presentation.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

static GlFunction load_function(const char *name) {
    return REAL(eglGetProcAddress)(name);
}

// libEGL does not export the functions of extensions.
#define EXTENSION(name) ((__typeof__(&name))load_function(#name))

static void get_surface_size(const Surface *surface, int *width, int *height) {
    REAL(eglQuerySurface)(surface->display, (EGLSurface)surface->handle, EGL_WIDTH, width);
    REAL(eglQuerySurface)(surface->display, (EGLSurface)surface->handle, EGL_HEIGHT, height);
}

static const WindowSystem egl = {"egl", load_function, get_surface_size};

PRELOAD_EXPORT GlFunction eglGetProcAddress(const char *name) {
    return select_hook(name, load_function(name));
}

PRELOAD_EXPORT EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                                           const EGLint *attributes) {
    DRIVER_SCOPE;
    EGLContext context = REAL(eglCreateContext)(display, config, shared, attributes);
    contexts_add(&egl, display, context, shared);
    return context;
}

PRELOAD_EXPORT EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context) {
    DRIVER_SCOPE;
    contexts_remove(context);
    return REAL(eglDestroyContext)(display, context);
}

PRELOAD_EXPORT EGLBoolean eglTerminate(EGLDisplay display) {
    DRIVER_SCOPE;
    contexts_remove_display(display);
    return REAL(eglTerminate)(display);
}

static EGLSurface add_surface(EGLDisplay display, uintptr_t window, EGLSurface surface) {
    contexts_add_surface(display, (uintptr_t)surface, (uint32_t)window);
    return surface;
}

PRELOAD_EXPORT EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config,
                                                 EGLNativeWindowType window,
                                                 const EGLint *attributes) {
    DRIVER_SCOPE;
    return add_surface(display, (uintptr_t)window,
                       REAL(eglCreateWindowSurface)(display, config, window, attributes));
}

// On both X platforms, `window` points at an integer whose low 32 bits are the window.
static EGLSurface add_platform_surface(EGLDisplay display, const void *window, EGLSurface surface) {
    return add_surface(display, surface ? *(const uint32_t *)window : 0, surface);
}

PRELOAD_EXPORT EGLSurface eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config,
                                                         void *window,
                                                         const EGLAttrib *attributes) {
    DRIVER_SCOPE;
    return add_platform_surface(
        display, window, REAL(eglCreatePlatformWindowSurface)(display, config, window, attributes));
}

PRELOAD_EXPORT EGLSurface eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config,
                                                            void *window,
                                                            const EGLint *attributes) {
    DRIVER_SCOPE;
    return add_platform_surface(
        display, window,
        EXTENSION(eglCreatePlatformWindowSurfaceEXT)(display, config, window, attributes));
}

PRELOAD_EXPORT EGLBoolean eglDestroySurface(EGLDisplay display, EGLSurface surface) {
    DRIVER_SCOPE;
    contexts_remove_surface((uintptr_t)surface);
    return REAL(eglDestroySurface)(display, surface);
}

// Any other surface is offscreen.
static void add_unknown_surface(EGLDisplay display, EGLSurface surface) {
    if (!contexts_find_surface((uintptr_t)surface).handle)
        add_surface(display, 0, surface);
}

static EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read,
                               EGLContext context) {
    DRIVER_SCOPE;
    if (!REAL(eglMakeCurrent)(display, draw, read, context))
        return EGL_FALSE;
    add_unknown_surface(display, draw);
    add_unknown_surface(display, read);
    contexts_set_current(&egl, display, context, (uintptr_t)draw, (uintptr_t)read);
    return EGL_TRUE;
}

PRELOAD_EXPORT EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                                         EGLContext context) {
    EGLBoolean succeeded = make_current(display, draw, read, context);
    frames_start();
    return succeeded;
}

PRELOAD_EXPORT EGLBoolean eglReleaseThread(void) {
    DRIVER_SCOPE;
    contexts_set_current(&egl, NULL, NULL, 0, 0);
    return REAL(eglReleaseThread)();
}

// Returns the number of the next frame, or 0 if the swap ends none. EGL refuses to swap a surface
// that is not current.
static int begin_swap(EGLDisplay display, EGLSurface surface) {
    const Context *context = contexts_get_current();
    if (!frames_end_at_swap() || !context || !surface ||
        context->draw_surface.handle != (uintptr_t)surface)
        return 0;
    EGLSurface read_surface = (EGLSurface)context->read_surface.handle;
    if (read_surface != surface)
        make_current(display, surface, surface, context->handle);
    int next_frame = frames_end((CaptureSource){.kind = CAPTURE_SHOWN_BUFFER});
    if (read_surface != surface)
        make_current(display, surface, read_surface, context->handle);
    return next_frame;
}

// `swap_with_damage` is NULL for a plain swap.
static EGLBoolean swap_buffers(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage,
                               EGLDisplay display, EGLSurface surface, const EGLint *rectangles,
                               EGLint rectangle_count) {
    int next_frame = begin_swap(display, surface);
    determinism_enter_driver();
    presentation_begin_swap();
    EGLBoolean succeeded = swap_with_damage
                               ? swap_with_damage(display, surface, rectangles, rectangle_count)
                               : REAL(eglSwapBuffers)(display, surface);
    presentation_end_swap();
    determinism_leave_driver();
    if (next_frame)
        frames_begin(next_frame);
    return succeeded;
}

PRELOAD_EXPORT EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    return swap_buffers(NULL, display, surface, NULL, 0);
}

PRELOAD_EXPORT EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface,
                                                      const EGLint *rectangles, EGLint count) {
    return swap_buffers(EXTENSION(eglSwapBuffersWithDamageKHR), display, surface, rectangles,
                        count);
}

PRELOAD_EXPORT EGLBoolean eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface surface,
                                                      const EGLint *rectangles, EGLint count) {
    return swap_buffers(EXTENSION(eglSwapBuffersWithDamageEXT), display, surface, rectangles,
                        count);
}

// The driver validates the call and sets EGL's error, but never waits.
PRELOAD_EXPORT EGLBoolean eglSwapInterval(EGLDisplay display, EGLint interval) {
    (void)interval;
    DRIVER_SCOPE;
    return REAL(eglSwapInterval)(display, 0);
}
