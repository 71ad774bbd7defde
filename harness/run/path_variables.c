#include "run/path_variables.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *separators; // "" for a single path
    bool accepts_sonames;   // an entry with no slash is a library name
} PathVariable;

// Those that the dynamic loader, GLib and the drivers read. Any other value belongs to the
// technique, and is relative to its own suite.
static const PathVariable path_variables[] = {
    {"LD_LIBRARY_PATH", ":;", false},
    {"LD_PRELOAD", ": ", true},
    {"LD_AUDIT", ":", true},
    {"LIBGL_DRIVERS_PATH", ":", false},
    {"GBM_BACKENDS_PATH", ":", false},
    {"__EGL_VENDOR_LIBRARY_DIRS", ":", false},
    {"__EGL_VENDOR_LIBRARY_FILENAMES", ":", false},
    {"VK_ICD_FILENAMES", ":", false},
    {"VK_DRIVER_FILES", ":", false},
    {"VK_ADD_DRIVER_FILES", ":", false},
    {"VK_LAYER_PATH", ":", false},
    {"VK_ADD_LAYER_PATH", ":", false},
    {"DRIRC_CONFIGDIR", "", false},
    {"GALLIUM_LOG_FILE", "", false},
    {"MESA_LOG_FILE", "", false},
    {"MESA_GLSL_CACHE_DIR", "", false},
    {"MESA_SHADER_CACHE_DIR", "", false},
    {"MESA_SHADER_CAPTURE_PATH", "", false},
    {"MESA_SHADER_DUMP_PATH", "", false},
    {"MESA_SHADER_READ_PATH", "", false},
    {"__GL_SHADER_DISK_CACHE_PATH", "", false},
    {"GLASSAY_CACHE", "", false},
    {"TMPDIR", "", false},
};

// The loader expands $ORIGIN itself, and reads an empty entry of LD_LIBRARY_PATH as ".".
static bool is_relative_path(const PathVariable *variable, const char *entry) {
    if (!*entry)
        return g_str_equal(variable->name, "LD_LIBRARY_PATH");
    return *entry != '/' && *entry != '$' && (!variable->accepts_sonames || strchr(entry, '/'));
}

static char *resolve_value(const PathVariable *variable, const char *value, GError **error) {
    g_auto(GStrv) entries = g_strsplit_set(value, variable->separators, 0);
    for (char **entry = entries; *entry; entry++) {
        if (!is_relative_path(variable, *entry))
            continue;
        g_autofree char *relative = *entry;
        *entry = realpath(relative, NULL);
        if (!*entry)
            *entry = g_canonicalize_filename(relative, NULL);
        const char *separator = strpbrk(*entry, variable->separators);
        if (separator) {
            error_set(error, "%s=%s: the absolute path %s contains the list separator '%c'",
                      variable->name, value, *entry, *separator);
            return NULL;
        }
    }
    return g_strjoinv(":", entries);
}

bool path_variables_resolve(StringMap *env, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(path_variables); i++) {
        StringEntry *entry = MAP_FIND(env, path_variables[i].name);
        if (!entry)
            continue;
        g_autofree char *value = resolve_value(&path_variables[i], entry->value, error);
        if (!value)
            return false;
        string_assign(&entry->value, value);
    }
    return true;
}

bool path_variables_resolve_inherited(GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(path_variables); i++) {
        const char *inherited = g_getenv(path_variables[i].name);
        if (!inherited)
            continue;
        g_autofree char *value = resolve_value(&path_variables[i], inherited, error);
        if (!value)
            return false;
        g_setenv(path_variables[i].name, value, true);
    }
    return true;
}
