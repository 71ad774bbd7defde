// The library's hooks, and the functions that they replace.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

// Marks a hook. The application reaches it by linking, and by dlsym() on any library that has a
// function of that name.
#define PRELOAD_EXPORT __attribute__((visibility("default")))

// The definition of `name` that the library hides, even in a library that was opened with
// RTLD_LOCAL. NULL if none is loaded. Its library stays loaded from then on.
void *symbols_find_real(const char *name);

// That definition with its declared type, looked up once: REAL(XPending)(display).
#define REAL(name)                                                                                 \
    (__extension__({                                                                               \
        static _Atomic(void *) cached_address;                                                     \
        if (!cached_address)                                                                       \
            cached_address = symbols_find_real(#name);                                             \
        (__typeof__(&name))cached_address;                                                         \
    }))

// The hook for `name`, or NULL.
void *symbols_find_hook(const char *name);

// A handle of the library that contains `address`, for dlclose(). NULL for the main program.
void *symbols_open_library(const void *address);

typedef void *SymbolLookup(void *handle, const char *name);

// The C library's dlsym().
SymbolLookup *symbols_get_real_dlsym(void);
