#include "suite/dependencies.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

enum { MAX_HASHED_TOOLCHAIN_BYTES = 64 << 10 };

Dependencies dependencies_new(const char *directory) {
    return (Dependencies){directory,
                          .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void dependencies_clear(Dependencies *dependencies) {
    g_hash_table_unref(dependencies->lines);
}

bool dependencies_add(Dependencies *dependencies, DependencyKind kind, const char *name) {
    dependencies->incomplete |= strchr(name, '\n') != NULL;
    return g_hash_table_add(dependencies->lines, g_strdup_printf("%c%s", kind, name));
}

char *dependencies_resolve(const char *directory, const char *path) {
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(directory, path, NULL);
}

void dependencies_add_candidate(Dependencies *dependencies, const char *search_directory,
                                const char *name) {
    g_autofree char *path = dependencies_resolve(search_directory, name);
    // One missing ancestor directory covers all candidates below it, in a single stat() call.
    for (char *slash; (slash = strrchr(path, '/')) && slash != path;) {
        *slash = '\0';
        g_autofree char *parent = dependencies_resolve(dependencies->directory, path);
        if (g_file_test(parent, G_FILE_TEST_EXISTS)) {
            *slash = '/';
            break;
        }
    }
    dependencies_add(dependencies, DEPENDENCY_EXISTENCE, path);
}

void dependencies_add_file(Dependencies *dependencies, const char *path) {
    bool is_system_file = g_str_has_prefix(path, "/usr/lib") || g_str_has_prefix(path, "/lib") ||
                          g_str_has_prefix(path, "/usr/bin/");
    dependencies_add(dependencies, is_system_file ? DEPENDENCY_TOOLCHAIN : DEPENDENCY_CONTENT,
                     path);
}

char *dependencies_find_program(const char *directory, const char *name) {
    g_autofree char *path = strchr(name, '/') ? dependencies_resolve(directory, name) : NULL;
    return g_find_program_in_path(path ? path : name);
}

char *dependencies_serialize(const Dependencies *dependencies) {
    guint line_count = 0;
    g_autofree void **lines = g_hash_table_get_keys_as_array(dependencies->lines, &line_count);
    qsort(lines, line_count, sizeof *lines, text_compare);
    return g_strjoinv("\n", (char **)lines);
}

static char *get_file_state(DependencyKind kind, const char *path) {
    struct stat info;
    Digest digest;
    if (kind != DEPENDENCY_CONTENT) {
        if (stat(path, &info) != 0)
            return g_strdup("");
        if (kind == DEPENDENCY_EXISTENCE)
            return g_strdup(S_ISDIR(info.st_mode) ? "directory" : "file");
        if (info.st_size > MAX_HASHED_TOOLCHAIN_BYTES)
            return g_strdup_printf("%jd %jd.%ld", (intmax_t)info.st_size,
                                   (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
    }
    return g_strdup(digest_file(path, &digest, NULL) ? digest.hex : "");
}

// The first processor in /proc/cpuinfo, without its clock frequency.
static char *get_cpu_state(void) {
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ? text : "", "\n", 0);
    GString *state = g_string_new(NULL);
    for (char **line = lines; *line && **line; line++)
        if (!strcasestr(*line, "mhz") && !strcasestr(*line, "bogomips"))
            g_string_append(state, *line);
    return g_string_free(state, false);
}

static char *get_state(DependencyKind kind, const char *name, const char *directory) {
    if (kind == DEPENDENCY_CPU)
        return get_cpu_state();
    if (kind == DEPENDENCY_VARIABLE)
        return g_strconcat("=", g_getenv(name), g_getenv(name) ? ";" : NULL, NULL);
    g_autofree char *path = kind == DEPENDENCY_PROGRAM ? dependencies_find_program(directory, name)
                                                       : dependencies_resolve(directory, name);
    return path ? get_file_state(kind, path) : g_strdup("");
}

GHashTable *dependencies_new_state_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

Digest dependencies_hash(const char *list, const char *directory, GHashTable *states,
                         GPtrArray *inputs) {
    g_autoptr(GString) key = g_string_new(list);
    g_autofree char *lines = g_strdup(list);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *name = line + 1, *state = states ? g_hash_table_lookup(states, line) : NULL;
        g_autofree char *new_state = state ? NULL : get_state(*line, name, directory);
        g_string_append(g_string_append_c(key, '\n'), state ? state : new_state);
        if (state)
            continue;
        bool is_relative = *name != '/' && *line != DEPENDENCY_VARIABLE &&
                           *line != DEPENDENCY_CPU &&
                           (*line != DEPENDENCY_PROGRAM || strchr(name, '/'));
        if (!is_relative && states) {
            g_hash_table_insert(states, g_strdup(line), g_steal_pointer(&new_state));
        } else if (is_relative && inputs && *line == DEPENDENCY_CONTENT && *new_state) {
            g_ptr_array_add(inputs, g_strdup(name));
            g_ptr_array_add(inputs, g_steal_pointer(&new_state));
        }
    }
    return digest_bytes(key->str, key->len, 0);
}
