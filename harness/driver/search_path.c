#include "driver/search_path.h"

#include <dlfcn.h>
#include <string.h>

#include "base/file.h"

static bool is_mesa(const char *name) {
    return g_str_has_prefix(name, "libOSMesa.so") || g_str_has_prefix(name, "libEGL_mesa.so");
}

static bool is_loaded(const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return dlopen(path, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

bool search_path_check(const char *search_path, GError **error) {
    g_auto(GStrv) directories = g_strsplit_set(search_path, ":;", 0);
    g_autofree char *unloaded_path = NULL;
    bool has_library = !*search_path;
    for (char **entry = directories; *entry; entry++) {
        const char *directory = **entry ? *entry : ".";
        g_autoptr(GPtrArray) names = file_list(directory, NULL);
        has_library |= strchr(directory, '$') != NULL; // the loader expands $ORIGIN and $LIB itself
        for (guint i = 0; names && i < names->len; i++) {
            const char *name = names->pdata[i];
            has_library |= strstr(name, ".so") != NULL;
            if (is_mesa(name) && is_loaded(directory, name))
                return true;
            if (is_mesa(name) && !unloaded_path)
                unloaded_path = g_build_filename(directory, name, NULL);
        }
    }
    if (unloaded_path)
        return FAIL(error,
                    "LD_LIBRARY_PATH contains %s, but this driver does not load it; choose the "
                    "--driver that does",
                    unloaded_path);
    return has_library || FAIL(error, "LD_LIBRARY_PATH=%s contains no library", search_path);
}
