#include "run/identity.h"

#include <string.h>

#include "base/file.h"
#include "base/record_json.h"

static void add_file(Digest *digest, const char *path) {
    InputDigests contents;
    if (digest_input_file(path, &contents, NULL))
        digest_add(digest, contents.normalized.hex);
}

// What editors and compilers leave can differ between two checkouts of one commit.
static bool is_source(const char *relative) {
    return *relative != '.' && !strstr(relative, "/.") && !g_str_has_suffix(relative, "~") &&
           !g_str_has_suffix(relative, ".o") && !g_str_has_suffix(relative, ".so");
}

static void add_technique(Digest *digest, const char *root, const char *technique) {
    g_autofree char *directory = g_build_filename(root, "techniques", technique, NULL);
    g_autoptr(GPtrArray) files = file_list_tree(directory, NULL);
    for (guint i = 0; files && i < files->len; i++) {
        if (!is_source(files->pdata[i]))
            continue;
        g_autofree char *path = g_build_filename(directory, files->pdata[i], NULL);
        digest_add(digest, files->pdata[i]);
        add_file(digest, path);
    }
    g_autofree char *index = g_build_filename(root, "golden", technique, "index.json", NULL);
    add_file(digest, index);
}

Digest identity_hash_suite(const char *root, const GPtrArray *names) {
    Digest digest = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        char *technique = g_strndup(names->pdata[i], strcspn(names->pdata[i], "/"));
        if (g_hash_table_add(seen, technique))
            add_technique(&digest, root, technique);
    }
    return digest;
}

// Adds each file that a string within the record names.
static void add_named_files(Digest *digest, const Type *type, const void *record) {
    if (type->kind == TYPE_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            add_named_files(digest, field->type, (const char *)record + field->offset);
    } else if (type->kind == TYPE_LIST || type->kind == TYPE_MAP) {
        const AnyList *list = record;
        for (guint i = 0; i < list->count; i++)
            add_named_files(digest, type->element, list->items + i * type->element->size);
    } else if (type->kind == TYPE_POINTER && *(void *const *)record) {
        add_named_files(digest, type->element, *(void *const *)record);
    } else if (type->kind == TYPE_STRING) {
        const char *text = *(char *const *)record;
        if (text && strpbrk(text, "./") && g_file_test(text, G_FILE_TEST_IS_REGULAR))
            add_file(digest, text);
    }
}

Digest identity_hash_request(const Type *type, JobRequest *request) {
    // A plugin counts by its contents alone: without a cache, its path differs in each run.
    char *plugin = request->spec ? g_steal_pointer(&request->spec->plugin) : NULL;
    g_autofree char *text = record_format_line(type, request);
    if (plugin)
        request->spec->plugin = plugin;
    Digest digest = digest_text(text);
    add_named_files(&digest, type, request);
    return digest;
}
