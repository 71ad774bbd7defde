#include "preload/determinism/caller.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "preload/determinism/determinism.h"
#include "preload/determinism/tasks.h"

// Mesa and what it loads, libglvnd, Vulkan's loader and layers, and NVIDIA's and AMD's drivers.
static const char *const DRIVER_PREFIXES[] = {
    "libglassay-preload",
    "libgallium",
    "libLLVM",
    "libglapi",
    "libOSMesa",
    "libgbm",
    "libdrm",
    "libGL.",
    "libGLX",
    "libEGL",
    "libGLES",
    "libGLdispatch",
    "libOpenGL",
    "libvulkan",
    "libVkLayer",
    "libvk_",
    "libnvidia",
    "libcuda",
    "libamdgpu",
    "amdvlk",
    "libsensors",
    "libxshmfence",
};

static THREAD_LOCAL int driver_depth;

static bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static Caller classify_library(const char *path) {
    const char *name = basename(path);
    if (has_prefix(name, "libxcb."))
        return CALLER_XCB;
    for (size_t i = 0; i < sizeof DRIVER_PREFIXES / sizeof *DRIVER_PREFIXES; i++)
        if (has_prefix(name, DRIVER_PREFIXES[i]))
            return CALLER_DRIVER;
    return strstr(name, "_dri.so") ? CALLER_DRIVER : CALLER_APPLICATION;
}

Caller caller_classify(void *return_address) {
    static THREAD_LOCAL struct dl_find_object previous_object;
    static THREAD_LOCAL Caller previous_caller;
    if (driver_depth || !shared_state_get())
        return CALLER_DRIVER;
    struct dl_find_object object;
    if (_dl_find_object(return_address, &object) != 0)
        return CALLER_APPLICATION; // generated code
    if (object.dlfo_link_map != previous_object.dlfo_link_map ||
        object.dlfo_map_end != previous_object.dlfo_map_end) {
        previous_caller = classify_library(object.dlfo_link_map->l_name);
        previous_object = object;
    }
    return previous_caller;
}

void caller_mark_driver_thread(void) {
    driver_depth = 1;
}

void caller_add_driver_depth(int increment) {
    driver_depth += increment;
    Task *task = tasks_find_current();
    if (task)
        task->driver_depth = driver_depth;
}

void determinism_enter_driver(void) {
    caller_add_driver_depth(1);
}

void determinism_leave_driver(void) {
    caller_add_driver_depth(-1);
}
