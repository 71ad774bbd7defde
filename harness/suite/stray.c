#include "suite/stray.h"

#include <string.h>

#include "base/file.h"
#include "suite/manifest.h"

// Hidden files and editors' backups can outlive a technique that was removed.
static bool is_leftover(const char *relative) {
    return *relative == '.' || strstr(relative, "/.") || g_str_has_suffix(relative, "~");
}

// Narrow, since faces.json, cases.glsl and cases.schema.json are all fair names for shared files.
static bool has_manifest_name(const char *relative) {
    return g_regex_match_simple("^\\s*cases?(\\.(json[^/]*|jso|jsn|jons|ya?ml))?\\s*$", relative,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool holds_manifest(const char *directory, const char *relative, const Schema *schema) {
    // Images and models are not read.
    if (!g_regex_match_simple("(json|case)[^/]*$", relative, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return false;
    g_autofree char *path = g_build_filename(directory, relative, NULL);
    g_auto(Manifest) manifest = {0};
    return manifest_read(&manifest, path, schema, NULL);
}

bool stray_check_directory(const char *directory, const Schema *schema, GError **error) {
    g_autoptr(GPtrArray) files = file_list_tree(directory, error);
    for (guint i = 0; files && i < files->len; i++) {
        const char *file = files->pdata[i];
        if (!is_leftover(file) &&
            (has_manifest_name(file) || holds_manifest(directory, file, schema)))
            return FAIL(error, "%s has no cases.json, so the cases in '%s' would never run; %s",
                        directory, file,
                        strchr(file, '/') ? "a technique must lie directly in techniques/"
                                          : "rename that file to cases.json");
    }
    return files != NULL;
}

static bool has_visible_file(const char *directory) {
    g_autoptr(GPtrArray) files = file_list_tree(directory, NULL);
    for (guint i = 0; files && i < files->len; i++)
        if (!is_leftover(files->pdata[i]))
            return true;
    return false;
}

bool stray_check_checkout(const char *root, const char *technique, GError **error) {
    g_autofree char *directory = g_build_filename(root, "techniques", technique, NULL);
    g_autofree char *golden_directory = g_build_filename(root, "golden", technique, NULL);
    if (has_visible_file(directory) || !has_visible_file(golden_directory))
        return true;
    return FAIL(error,
                "%s is %s, but %s has goldens; run 'git submodule update --init' if it is in a "
                "submodule, or delete it if the technique was removed",
                directory, g_file_test(directory, G_FILE_TEST_EXISTS) ? "empty" : "a dangling link",
                golden_directory);
}
