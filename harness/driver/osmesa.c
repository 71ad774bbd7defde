// OSMesa. Its few declarations are repeated here, since newer Mesa ships no header for it.
#include <dlfcn.h>

#include "driver/backend.h"

enum {
    OSMESA_FORMAT = 0x22,
    OSMESA_DEPTH_BITS = 0x30,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_COMPAT_PROFILE = 0x35,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};

typedef struct {
    Backend backend;
    void *(*create)(const int *attributes, void *share);
    GLboolean (*make_current)(void *context, void *buffer, GLenum type, GLsizei w, GLsizei h);
    void (*destroy)(void *context);
    GLubyte pixel[4]; // a context needs a buffer, though all drawing goes to framebuffer objects
} OSMesa;

static void *create(Backend *backend, Profile profile, int version) {
    // clang-format off
    const int attributes[] = {
        OSMESA_FORMAT, GL_RGBA,
        OSMESA_DEPTH_BITS, 0,
        OSMESA_PROFILE, profile == PROFILE_CORE ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE,
        OSMESA_CONTEXT_MAJOR_VERSION, version / 10,
        OSMESA_CONTEXT_MINOR_VERSION, version % 10,
        0};
    // clang-format on
    return profile == PROFILE_ES ? NULL : ((OSMesa *)backend)->create(attributes, NULL);
}

static bool make_current(Backend *backend, void *context) {
    OSMesa *osmesa = (OSMesa *)backend;
    return osmesa->make_current(context, context ? osmesa->pixel : NULL, GL_UNSIGNED_BYTE, 1, 1);
}

static void destroy(Backend *backend, void *context) {
    ((OSMesa *)backend)->destroy(context);
}

Backend *backend_open_osmesa(GError **error) {
    // Local, because it exports gl* names that would clash with libGL's.
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        error_set(error, "%s (on Debian or Ubuntu, install libosmesa6)", dlerror());
        return NULL;
    }
    g_autofree OSMesa *osmesa = g_new0(OSMesa, 1);
    osmesa->backend = (Backend){"osmesa", NULL, create, make_current, destroy};
    *(void **)&osmesa->backend.find_function = dlsym(library, "OSMesaGetProcAddress");
    *(void **)&osmesa->create = dlsym(library, "OSMesaCreateContextAttribs");
    *(void **)&osmesa->make_current = dlsym(library, "OSMesaMakeCurrent");
    *(void **)&osmesa->destroy = dlsym(library, "OSMesaDestroyContext");
    if (!osmesa->backend.find_function || !osmesa->create) {
        error_set(error, "libOSMesa.so.8 lacks OSMesaCreateContextAttribs");
        return NULL;
    }
    return (Backend *)g_steal_pointer(&osmesa);
}
