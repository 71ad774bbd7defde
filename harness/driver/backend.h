// What OSMesa and EGL each provide. Libraries are opened at run time and never closed, and
// a backend is freed with g_free(). eglTerminate() would unload the driver, after which a leak
// checker cannot tell its memory from ours.
#pragma once

#include <glad/gl.h>

#include "base/error.h"
#include "driver/profile.h"

typedef struct Backend Backend;

struct Backend {
    const char *name;
    GLADloadfunc find_function;
    // `version` is 33 for 3.3. NULL if the driver cannot give at least that.
    void *(*create)(Backend *backend, Profile profile, int version);
    bool (*make_current)(Backend *backend, void *context); // NULL: none
    void (*destroy)(Backend *backend, void *context);
};

Backend *backend_open_osmesa(GError **error);

// `device` counts hardware devices from 0; -1 is Mesa's software device.
Backend *backend_open_egl(int device, GError **error);
