// The application's contexts and surfaces, which the GLX and EGL hooks keep up to date.
#pragma once

#include "instrument/context.h"
#include "preload/gl_errors.h"

typedef struct Surface Surface;

typedef struct {
    const char *name;
    GlFunctionLoader load_function;
    void (*get_surface_size)(const Surface *surface, int *width, int *height);
} WindowSystem;

// A GLX drawable or an EGL surface.
struct Surface {
    void *display;
    uintptr_t handle;   // 0 for none
    uint32_t window;    // the X window; 0 for an offscreen surface
    void *last_context; // the handle of the context that drew to it last
};

typedef struct Context {
    const WindowSystem *system;
    void *display, *handle;
    InstrumentContext *instrument;
    ErrorTracker errors;
    Surface draw_surface, read_surface; // while it is current
    bool is_current, is_destroyed;
    struct Context *next;
} Context;

// `shared_handle` may be NULL. So may `handle`, if the creation failed.
void contexts_add(const WindowSystem *system, void *display, void *handle, void *shared_handle);

// As in GLX and EGL, a current context lives until it is released.
void contexts_remove(void *handle);

// `window` is what the application passed, and counts only if it is an X window.
void contexts_add_surface(void *display, uintptr_t handle, uint32_t window);
void contexts_remove_surface(uintptr_t handle);

// Its handle is 0 if it was not added.
Surface contexts_find_surface(uintptr_t handle);

// Removes the contexts and surfaces of a display.
void contexts_remove_display(void *display);

// Whether the context exists, and is not current on another thread.
bool contexts_is_available(void *handle);

// After the window system has made `handle`, which may be NULL, current on the calling thread.
void contexts_set_current(const WindowSystem *system, void *display, void *handle,
                          uintptr_t draw_handle, uintptr_t read_handle);

// Of the calling thread, or NULL.
Context *contexts_get_current(void);
