#include "instrument/driver_library.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

#include "instrument/memory.h"

typedef struct {
    bool is_nvidia;
    const char *path;
} LibrarySearch;

// Libraries are listed in load order, so the last match is the driver itself. glvnd loads every
// vendor's library, whichever one serves the context.
static int match_library(struct dl_phdr_info *library, size_t size, void *data) {
    static const char *const names[] = {"/libOSMesa",       "/libEGL_",    "/libGLX_",
                                        "_dri.so",          "/libgallium", "/libnvidia-eglcore",
                                        "/libnvidia-glcore"};
    (void)size;
    LibrarySearch *search = data;
    const char *path = library->dlpi_name;
    bool is_nvidia = strstr(path, "/libEGL_nvidia") || strstr(path, "/libGLX_nvidia") ||
                     strstr(path, "/libnvidia-");
    for (size_t i = 0; is_nvidia == search->is_nvidia && i < ARRAY_LENGTH(names); i++)
        if (strstr(path, names[i]))
            search->path = path;
    return 0;
}

const char *driver_library_find_path(const char *vendor) {
    LibrarySearch search = {.is_nvidia = strcmp(vendor, "NVIDIA Corporation") == 0};
    dl_iterate_phdr(match_library, &search);
    return search.path;
}
