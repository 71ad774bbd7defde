#include "preload/symbols.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>

SymbolLookup *symbols_get_real_dlsym(void) {
    static _Atomic(void *) address;
    if (!address)
        address = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return __extension__(SymbolLookup *) address;
}

typedef struct {
    int remaining_count;
    const char *path;
} LibraryCursor;

static int select_library(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    LibraryCursor *cursor = data;
    cursor->path = library->dlpi_name;
    return cursor->remaining_count-- == 0;
}

static const struct link_map *find_library(const void *address) {
    struct dl_find_object object;
    return _dl_find_object((void *)address, &object) == 0 ? object.dlfo_link_map : NULL;
}

static const char own_marker;

static bool is_own_address(const void *address) {
    return find_library(address) == find_library(&own_marker);
}

void *symbols_open_library(const void *address) {
    const struct link_map *library = find_library(address);
    return library && *library->l_name ? dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *symbols_find_hook(const char *name) {
    static _Atomic(void *) own_handle;
    if (!own_handle)
        own_handle = symbols_open_library(&own_marker);
    void *address = symbols_get_real_dlsym()(own_handle, name);
    dlerror();
    return address && is_own_address(address) ? address : NULL;
}

// dlopen() inside a callback of dl_iterate_phdr() could deadlock, so each step iterates anew.
static void *search_loaded_libraries(const char *name) {
    for (int index = 1;; index++) {
        LibraryCursor cursor = {.remaining_count = index};
        if (!dl_iterate_phdr(select_library, &cursor))
            return NULL;
        void *handle = dlopen(cursor.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle)
            continue;
        void *address = symbols_get_real_dlsym()(handle, name);
        if (address && !is_own_address(address))
            return address; // the handle stays open, since callers cache the address
        dlclose(handle);
    }
}

void *symbols_find_real(const char *name) {
    void *address = symbols_get_real_dlsym()(RTLD_NEXT, name);
    if (!address) {
        address = search_loaded_libraries(name);
        dlerror(); // the failed lookups are not the application's
    } else if (find_library(address) != find_library(__extension__(void *) dlerror)) {
        // The C library is exempt, since an allocator may call its hooks and dlopen() allocates.
        symbols_open_library(address);
    }
    return address;
}
