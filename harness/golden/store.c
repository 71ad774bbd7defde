#include "golden/store.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "golden/index_file.h"
#include "golden/lfs.h"

typedef struct {
    GHashTable *entries; // case name without the technique -> GoldenEntry
    bool changed;
} Index;

struct GoldenStore {
    char *directory;
    char *techniques_directory;
    int lock;
    GHashTable *indexes; // technique name -> Index
};

static void index_free(void *index) {
    g_hash_table_unref(((Index *)index)->entries);
    g_free(index);
}

GoldenStore *golden_open(const Suite *suite, bool for_writing, GError **error) {
    if (for_writing && suite->builtin) {
        error_set(error, "the built-in suite is never written; copy it to change its goldens");
        return NULL;
    }
    g_autofree char *techniques = g_build_filename(suite->root, "techniques", NULL);
    int lock = -1;
    if (!file_await_lock(techniques, for_writing ? LOCK_EX : LOCK_SH, suite->root, &lock, error))
        return NULL;
    if (lock < 0) {
        error_set(error, "%s cannot be locked: %s", techniques, g_strerror(errno));
        return NULL;
    }
    GoldenStore *store = g_new(GoldenStore, 1);
    *store =
        (GoldenStore){g_build_filename(suite->root, "golden", NULL), g_steal_pointer(&techniques),
                      lock, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, index_free)};
    return store;
}

void golden_free(GoldenStore *store) {
    close(store->lock);
    g_hash_table_unref(store->indexes);
    g_free(store->directory);
    g_free(store->techniques_directory);
    g_free(store);
}

const char *golden_get_directory(const GoldenStore *store) {
    return store->directory;
}

bool golden_load_index(GoldenStore *store, const char *technique, GError **error) {
    if (g_hash_table_contains(store->indexes, technique))
        return true;
    Index *index = g_new0(Index, 1);
    index->entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)golden_entry_free);
    g_hash_table_insert(store->indexes, g_strdup(technique), index);
    g_autofree char *relative = g_build_filename(technique, "index.json", NULL);
    g_autofree char *path = transaction_resolve(store->directory, relative);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || index_file_read(path, index->entries, error);
}

static Index *get_index(const GoldenStore *store, const char *name) {
    g_autofree char *technique = g_path_get_dirname(name);
    return g_hash_table_lookup(store->indexes, technique);
}

static const char *get_short_name(const char *name) {
    return strchr(name, '/') + 1;
}

const GoldenEntry *golden_find_entry(const GoldenStore *store, const char *name) {
    return g_hash_table_lookup(get_index(store, name)->entries, get_short_name(name));
}

void golden_set_entry(GoldenStore *store, const char *name, GoldenEntry *entry) {
    Index *index = get_index(store, name);
    index->changed = true;
    g_hash_table_remove(index->entries, get_short_name(name));
    if (entry) {
        string_assign(&entry->key, get_short_name(name));
        g_hash_table_insert(index->entries, entry->key, entry);
    }
}

static GPtrArray *list_sorted_keys(GHashTable *table) {
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, table);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);)
        g_ptr_array_add(keys, g_strdup(key));
    g_ptr_array_sort(keys, text_compare);
    return keys;
}

// In the order of cases.json, so that cases which two branches add at different positions there are
// at different positions here. Entries without a case come last.
static char *format_index(const GoldenStore *store, const char *technique, const Index *index) {
    g_autofree char *path =
        g_build_filename(store->techniques_directory, technique, "cases.json", NULL);
    g_auto(Manifest) manifest = {0};
    manifest_read(&manifest, path, NULL, NULL); // only the order depends on it
    g_autoptr(GPtrArray) approved_names = list_sorted_keys(index->entries);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_EACH (entry, &manifest.cases)
        if (g_hash_table_add(listed, entry->name))
            g_ptr_array_add(names, entry->name);
    for (guint i = 0; i < approved_names->len; i++)
        if (!g_hash_table_contains(listed, approved_names->pdata[i]))
            g_ptr_array_add(names, approved_names->pdata[i]);
    return index_file_format(index->entries, names);
}

bool golden_stage_indexes(const GoldenStore *store, Transaction *transaction, GError **error) {
    g_autoptr(GPtrArray) techniques = list_sorted_keys(store->indexes);
    for (guint i = 0; i < techniques->len; i++) {
        const Index *index = g_hash_table_lookup(store->indexes, techniques->pdata[i]);
        if (!index->changed)
            continue;
        g_autofree char *relative = g_build_filename(techniques->pdata[i], "index.json", NULL);
        g_autofree char *text = format_index(store, techniques->pdata[i], index);
        if (!transaction_write(transaction, relative, text, strlen(text), error))
            return false;
        if (g_hash_table_size(index->entries) == 0)
            transaction_remove(transaction, relative);
    }
    return true;
}

char *golden_format_path(const char *name, const char *variant) {
    g_autofree char *technique = g_path_get_dirname(name);
    return variant
               ? g_strdup_printf("%s/variants/%s/%s.png", technique, variant, get_short_name(name))
               : g_strconcat(name, ".png", NULL);
}

static void resolve_path(const GoldenStore *store, GoldenEntry *entry, const char *name,
                         const char *variant) {
    g_autofree char *relative = golden_format_path(name, variant);
    g_free(entry->path);
    entry->path = transaction_resolve(store->directory, relative);
}

GoldenEntry *golden_copy_with_paths(const GoldenStore *store, const char *name) {
    GoldenEntry *entry = g_new0(GoldenEntry, 1);
    golden_entry_assign(entry, golden_find_entry(store, name));
    resolve_path(store, entry, name, NULL);
    LIST_EACH (variant, &entry->variants)
        resolve_path(store, variant, name, variant->key);
    return entry;
}

bool golden_check_pulled(const GoldenStore *store, const char *name, GError **error) {
    g_autoptr(GoldenEntry) entry = golden_copy_with_paths(store, name);
    LIST_EACH (variant, &entry->variants)
        if (!lfs_check_pulled(variant->path, error))
            return false;
    return lfs_check_pulled(entry->path, error);
}

// Adds the name of each golden of one technique to the set `names`.
static bool collect_golden_names(GoldenStore *store, const char *technique, GHashTable *names,
                                 GError **error) {
    g_autofree char *directory = g_build_filename(store->directory, technique, NULL);
    if (*technique == '.' || !g_file_test(directory, G_FILE_TEST_IS_DIR))
        return true;
    g_autoptr(GPtrArray) files = file_list(directory, error);
    if (!files || !golden_load_index(store, technique, error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (*file != '.' && g_str_has_suffix(file, ".png"))
            g_hash_table_add(names,
                             g_strdup_printf("%s/%.*s", technique, (int)strlen(file) - 4, file));
    }
    const Index *index = g_hash_table_lookup(store->indexes, technique);
    g_autoptr(GPtrArray) approved = list_sorted_keys(index->entries);
    for (guint i = 0; i < approved->len; i++)
        g_hash_table_add(names, g_strjoin("/", technique, approved->pdata[i], NULL));
    return true;
}

GPtrArray *golden_list_orphans(GoldenStore *store, const Suite *suite, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_file_test(store->directory, G_FILE_TEST_EXISTS)) {
        g_autoptr(GPtrArray) techniques = file_list(store->directory, error);
        if (!techniques)
            return NULL;
        for (guint i = 0; i < techniques->len; i++)
            if (!collect_golden_names(store, techniques->pdata[i], names, error))
                return NULL;
    }
    for (guint i = 0; i < suite->cases->len; i++)
        g_hash_table_remove(names, ((Case *)suite->cases->pdata[i])->name);
    g_autoptr(GPtrArray) orphans = list_sorted_keys(names);
    for (guint i = 0; i < orphans->len; i++)
        if (!golden_check_pulled(store, orphans->pdata[i], error))
            return NULL;
    return g_steal_pointer(&orphans);
}
