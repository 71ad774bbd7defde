// EGL with no window system: Mesa's software device, or a hardware device. glvnd sends a device to
// the vendor that listed it, but a platform such as surfaceless to the first vendor that accepts
// it.
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#include "driver/backend.h"

typedef struct {
    Backend backend;
    EGLDisplay display;
} Egl;

// EGL calls are rare, so each is looked up where it is made.
#define EGL(backend, TYPE, name) ((PFN##TYPE##PROC)(backend)->find_function(#name))

static void *create(Backend *backend, Profile profile, int version) {
    EGLint mask = profile == PROFILE_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                          : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    // clang-format off
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, version / 10,
        EGL_CONTEXT_MINOR_VERSION, version % 10,
        profile == PROFILE_ES ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK, mask,
        EGL_NONE};
    // clang-format on
    EGL(backend, EGLBINDAPI, eglBindAPI)
    (profile == PROFILE_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    return EGL(backend, EGLCREATECONTEXT, eglCreateContext)(
        ((Egl *)backend)->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

static bool make_current(Backend *backend, void *context) {
    return EGL(backend, EGLMAKECURRENT, eglMakeCurrent)(((Egl *)backend)->display, EGL_NO_SURFACE,
                                                        EGL_NO_SURFACE, context);
}

static void destroy(Backend *backend, void *context) {
    EGL(backend, EGLDESTROYCONTEXT, eglDestroyContext)(((Egl *)backend)->display, context);
}

static EGLDeviceEXT find_device(const Backend *backend, bool software, int index) {
    EGLDeviceEXT devices[64];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC query = EGL(backend, EGLQUERYDEVICESEXT, eglQueryDevicesEXT);
    PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
        EGL(backend, EGLQUERYDEVICESTRINGEXT, eglQueryDeviceStringEXT);
    if (!query || !query_string || !query(G_N_ELEMENTS(devices), devices, &count))
        return NULL;
    for (int i = 0; i < count; i++) {
        const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (is_software == software && index-- == 0)
            return devices[i];
    }
    return NULL;
}

static bool open_display(Egl *egl, int device, GError **error) {
    Backend *backend = &egl->backend;
    if (!backend->find_function || !backend->find_function("eglGetPlatformDisplay"))
        return FAIL(error, "libEGL.so.1 is older than EGL 1.5");
    EGLDeviceEXT native = find_device(backend, device < 0, MAX(device, 0));
    if (device >= 0 && !native)
        return FAIL(error, "EGL lists no hardware device %d", device);
    if (native)
        egl->display = EGL(backend, EGLGETPLATFORMDISPLAY,
                           eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, native, NULL);
    return (egl->display && EGL(backend, EGLINITIALIZE, eglInitialize)(egl->display, NULL, NULL)) ||
           FAIL(error, "EGL does not start (on Debian or Ubuntu, the software drivers need "
                       "libegl-mesa0 and libgl1-mesa-dri, and zink also mesa-vulkan-drivers)");
}

Backend *backend_open_egl(int device, GError **error) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        error_set(error, "%s (on Debian or Ubuntu, install libegl1)", dlerror());
        return NULL;
    }
    g_autofree Egl *egl = g_new0(Egl, 1);
    egl->backend = (Backend){"egl", NULL, create, make_current, destroy};
    *(void **)&egl->backend.find_function = dlsym(library, "eglGetProcAddress");
    return open_display(egl, device, error) ? (Backend *)g_steal_pointer(&egl) : NULL;
}
