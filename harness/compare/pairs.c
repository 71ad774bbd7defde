#include "compare/pairs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compare/expected.h"
#include "compare/format.h"

typedef struct {
    GPtrArray *pairs;
    GHashTable *by_name;
    const char *root;
    bool is_actual;
    GPtrArray *barred; // real paths: the output directory, and the directories being listed
} Walk;

static void pair_free(void *data) {
    Pair *pair = data;
    g_free(pair->name);
    g_free(pair->expected);
    g_free(pair->actual);
    g_free(pair->empty_directory);
    g_free(pair);
}

// Version control keeps copies of images under other names.
static bool is_metadata(const char *name) {
    static const char *const names[] = {".git", ".hg", ".svn", NULL};
    return g_str_has_prefix(name, ".glassay-") || g_strv_contains(names, name);
}

bool pairs_is_comparable_name(const char *name) {
    g_auto(GStrv) components = g_strsplit(name, "/", 0);
    for (char **component = components; *component; component++)
        if (is_metadata(*component))
            return false;
    return true;
}

static void add(Walk *walk, const char *name, const char *path) {
    Pair *pair = g_hash_table_lookup(walk->by_name, name);
    if (!pair) {
        pair = g_new0(Pair, 1);
        pair->name = g_strdup(name);
        g_hash_table_insert(walk->by_name, pair->name, pair);
        g_ptr_array_add(walk->pairs, pair);
    }
    *(walk->is_actual ? &pair->actual : &pair->expected) = g_strdup(path);
}

// Links to directories are followed, as leaving them out would pass their images unseen.
static bool add_directory(Walk *walk, const char *relative, GError **error) {
    g_autofree char *directory = g_build_filename(walk->root, relative, NULL);
    g_autofree char *real = realpath(directory, NULL);
    if (!real)
        return FAIL_ERRNO(error, directory);
    if (g_ptr_array_find_with_equal_func(walk->barred, real, g_str_equal, NULL))
        return true;
    g_autoptr(GPtrArray) names =
        expected_check_whole(directory, error) ? file_list(directory, error) : NULL;
    bool ok = names != NULL;
    g_ptr_array_add(walk->barred, real);
    for (guint i = 0; ok && i < names->len; i++) {
        g_autofree char *name = g_build_filename(relative, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(walk->root, name, NULL);
        if (is_metadata(names->pdata[i]))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            ok = add_directory(walk, name, error);
        else if (format_detect(path, name) != FORMAT_NONE)
            add(walk, name, path);
    }
    g_ptr_array_remove_index(walk->barred, walk->barred->len - 1);
    return ok;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Pair *const *)a)->name, (*(Pair *const *)b)->name);
}

static bool add_both(Walk *walk, const char *expected, const char *actual, GError **error) {
    bool directories = g_file_test(expected, G_FILE_TEST_IS_DIR);
    g_autofree char *name = g_path_get_basename(actual);
    for (int side = 0; side < 2; side++) {
        walk->root = side ? actual : expected;
        walk->is_actual = side;
        if (!g_file_test(walk->root, G_FILE_TEST_EXISTS))
            return FAIL(error, "%s: no such file or directory", walk->root);
        if ((bool)g_file_test(walk->root, G_FILE_TEST_IS_DIR) != directories)
            return FAIL(error, "%s and %s must be two files or two directories", expected, actual);
        if (!(directories ? add_directory(walk, "", error)
                          : expected_check_whole(walk->root, error)))
            return false;
        if (!directories)
            add(walk, name, walk->root);
    }
    return walk->pairs->len > 0 ||
           FAIL(error, "neither %s nor %s holds a PNG file or another image", expected, actual);
}

// A file that is not recognized as an image still belongs to the image of the same name.
static void add_counterpart(char **path, const char *root, const char *name) {
    g_autofree char *candidate = *path ? NULL : g_build_filename(root, name, NULL);
    if (candidate && g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
        *path = g_steal_pointer(&candidate);
}

// The deepest directory of `name` that exists under `root`, unless `populated` contains it.
static char *find_empty_directory(const char *root, const char *name, GHashTable *populated) {
    g_autofree char *directory = g_path_get_dirname(name);
    if (g_hash_table_contains(populated, directory))
        return NULL;
    if (g_str_equal(directory, "."))
        return g_strdup(root);
    g_autofree char *path = g_build_filename(root, directory, NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)
               ? g_steal_pointer(&path)
               : find_empty_directory(root, directory, populated);
}

static void add_ancestors(GHashTable *directories, const char *name) {
    char *directory = g_path_get_dirname(name);
    while (g_hash_table_add(directories, directory))
        directory = g_path_get_dirname(directory);
}

static void complete_pairs(const GPtrArray *pairs, const char *expected, const char *actual) {
    g_autoptr(GHashTable) populated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < pairs->len; i++) {
        Pair *pair = pairs->pdata[i];
        if (pair->actual)
            add_ancestors(populated, pair->name);
        add_counterpart(&pair->expected, expected, pair->name);
        add_counterpart(&pair->actual, actual, pair->name);
    }
    for (guint i = 0; i < pairs->len; i++) {
        Pair *pair = pairs->pdata[i];
        if (!pair->actual)
            pair->empty_directory = find_empty_directory(actual, pair->name, populated);
    }
}

GPtrArray *pairs_find(const char *expected, const char *actual, const char *skipped,
                      GError **error) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(pair_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) barred = g_ptr_array_new();
    g_autofree char *real_skipped = realpath(skipped, NULL);
    if (real_skipped)
        g_ptr_array_add(barred, real_skipped);
    if (!add_both(&(Walk){pairs, by_name, .barred = barred}, expected, actual, error))
        return NULL;
    complete_pairs(pairs, expected, actual);
    g_ptr_array_sort(pairs, compare_names);
    return g_steal_pointer(&pairs);
}
