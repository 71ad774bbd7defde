// Calls from the GLX and EGL hooks into the driver.
#pragma once

#include "instrument/entry_points.h"
#include "preload/determinism/determinism.h"
#include "preload/symbols.h"

static inline void leave_driver_scope(const int *unused) {
    (void)unused;
    determinism_leave_driver();
}

// The thread has the real clock until the end of the enclosing block.
#define DRIVER_SCOPE                                                                               \
    __attribute__((cleanup(leave_driver_scope), unused)) const int driver_scope =                  \
        (determinism_enter_driver(), 0)

// What a GetProcAddress hook returns, given the driver's answer.
static inline GlFunction select_hook(const char *name, GlFunction driver_function) {
    void *hook = driver_function ? symbols_find_hook(name) : NULL;
    return hook ? __extension__(GlFunction) hook : driver_function;
}
