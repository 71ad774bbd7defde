#include "base/paths.h"

#include "base/cache.h"

char *paths_program(void) {
    return g_file_read_link("/proc/self/exe", NULL);
}

char *paths_installed(const char *relative) {
    g_autofree char *program = paths_program();
    g_autofree char *path = g_build_filename(program, "..", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

char *paths_cache(const char *relative) {
    g_autofree char *section = g_path_get_dirname(relative);
    g_autofree char *name = g_path_get_basename(relative);
    char *path = cache_acquire(section, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        cache_trim(section);
    return path;
}
