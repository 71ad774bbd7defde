// Gives the hooks to an application that looks its functions up at run time.
//
// The C library derives RTLD_NEXT's and RTLD_DEFAULT's scope from the return address. So dlsym()
// forwards with a tail call, and mk/preload.mk optimises this file in every configuration.
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "preload/symbols.h"

// Several libraries define each of these, such as libGL, libOpenGL and libGLESv2.
static bool is_gl_name(const char *name) {
    return strncmp(name, "gl", 2) == 0 || strncmp(name, "egl", 3) == 0;
}

// What dlsym() would return without this library.
static void *find_hidden_definition(void *handle, const char *name, const void *hook,
                                    const void *caller) {
    SymbolLookup *look_up = symbols_get_real_dlsym();
    void *address = look_up(handle, name);
    if (address != hook)
        return address;
    void *caller_handle = handle == RTLD_DEFAULT ? symbols_open_library(caller) : NULL;
    if (caller_handle) {
        address = look_up(caller_handle, name);
        dlclose(caller_handle);
    }
    return address && address != hook ? address : look_up(RTLD_NEXT, name);
}

// A hook alone does not make a symbol exist: SDL loads libEGL only if it finds no EGL function.
__attribute__((noinline)) static void *select_definition(void *handle, const char *name, void *hook,
                                                         const void *caller) {
    void *address = find_hidden_definition(handle, name, hook, caller);
    if (!address)
        return NULL;
    return is_gl_name(name) || address == symbols_find_real(name) ? hook : address;
}

PRELOAD_EXPORT void *dlsym(void *restrict handle, const char *restrict name) {
    void *hook = handle == RTLD_NEXT ? NULL : symbols_find_hook(name);
    if (hook)
        return select_definition(handle, name, hook, __builtin_return_address(0));
    return symbols_get_real_dlsym()(handle, name);
}
