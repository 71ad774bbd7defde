#include "suite/suite.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/inputs.h"
#include "base/paths.h"
#include "base/text.h"
#include "suite/stray.h"

enum { MAX_NAME_LENGTH = 200 };

static void technique_free(void *pointer) {
    Technique *technique = pointer;
    g_free(technique->name);
    g_free(technique->directory);
    g_free(technique->plugin);
    manifest_clear(&technique->manifest);
    string_map_clear(&technique->inputs);
    g_free(technique);
}

static void case_free(void *pointer) {
    g_free(((Case *)pointer)->name);
    g_free(pointer);
}

void suite_free(Suite *suite) {
    g_ptr_array_unref(suite->cases);
    g_ptr_array_unref(suite->techniques);
    g_clear_pointer(&suite->schema, schema_free);
    g_free(suite->root);
    g_free(suite->tree);
    g_free(suite);
}

static bool is_suite(const char *directory) {
    g_autofree char *techniques = g_build_filename(directory, "techniques", NULL);
    return g_file_test(techniques, G_FILE_TEST_IS_DIR);
}

static char *find_nearest_suite(GError **error) {
    g_autofree char *directory = g_get_current_dir();
    while (!is_suite(directory)) {
        if (g_str_equal(directory, "/")) {
            error_set(error, "no suite here: no techniques/ in this directory or above it. "
                             "Name one with --suite, or start one with 'glassay new NAME'");
            return NULL;
        }
        char *parent = g_path_get_dirname(directory);
        g_free(directory);
        directory = parent;
    }
    return g_steal_pointer(&directory);
}

bool suite_use_tree(Suite *suite, const char *tree, GError **error) {
    g_autofree char *path = g_build_filename(tree, "share/glassay/cases.schema.json", NULL);
    g_free(suite->tree);
    suite->tree = g_strdup(tree);
    g_clear_pointer(&suite->schema, schema_free);
    suite->schema = schema_read(path, error);
    return suite->schema != NULL;
}

Suite *suite_open(const char *path, GError **error) {
    g_autofree char *builtin = paths_installed("share/glassay/suite");
    g_autofree char *directory =
        !path ? find_nearest_suite(error) : g_strdup(g_str_equal(path, "builtin") ? builtin : path);
    if (!directory)
        return NULL;
    if (!is_suite(directory)) {
        error_set(error, "%s: not a suite, as it has no techniques/ directory", directory);
        return NULL;
    }
    g_autofree char *tree = paths_installed(".");
    g_autoptr(Suite) suite = g_new0(Suite, 1);
    suite->root = realpath(directory, NULL);
    suite->builtin = g_strcmp0(suite->root, builtin) == 0;
    suite->techniques = g_ptr_array_new_with_free_func(technique_free);
    suite->cases = g_ptr_array_new_with_free_func(case_free);
    return suite_use_tree(suite, tree, error) ? g_steal_pointer(&suite) : NULL;
}

bool suite_check_name(const char *name, GError **error) {
    g_autofree char *printable = text_printable(name);
    if (!*name || *name == '.' || strpbrk(name, "/\\\t\n") || !g_str_equal(printable, name))
        return FAIL(error,
                    "'%s' cannot be a name: it must be UTF-8 with no slash, backslash or control "
                    "character, and must not be empty or start with a dot",
                    printable);
    return strlen(name) <= MAX_NAME_LENGTH ||
           FAIL(error, "the name '%.40s...' is past the limit of %d bytes", name, MAX_NAME_LENGTH);
}

bool suite_check_inputs(const StringMap *inputs, const char *root, GHashTable *verified,
                        GError **error) {
    LIST_EACH (input, inputs)
        if (g_hash_table_add(verified, g_strconcat(input->value, " ", input->key, NULL)) &&
            !inputs_check_unchanged(&(StringMap){input, 1}, root, error))
            return false;
    return true;
}

CaseSpec *suite_build_case_spec(const Suite *suite, const Case *test, char *const *assignments,
                                GError **error) {
    g_autoptr(CaseSpec) spec = g_new(CaseSpec, 1);
    *spec = (CaseSpec){g_strdup(test->name), g_strdup(suite->root),
                       g_strdup(test->technique->directory),
                       .plugin = g_strdup(test->technique->plugin)};
    manifest_merge_settings(&test->technique->manifest, test->settings, &spec->settings);
    return manifest_apply_assignments(suite->schema, assignments, &spec->settings, error)
               ? g_steal_pointer(&spec)
               : NULL;
}

static bool check_case_names(const Manifest *manifest, const char *path, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_EACH (entry, &manifest->cases) {
        char *name = entry->name;
        if (!suite_check_name(name, error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
        if (!g_hash_table_add(seen, name))
            return FAIL(error, "%s: two cases are named '%s'", path, name);
    }
    return true;
}

static Technique *load_technique(Suite *suite, const char *name, GError **error) {
    Technique *technique = g_new0(Technique, 1);
    g_ptr_array_add(suite->techniques, technique);
    technique->name = g_strdup(name);
    technique->directory = g_build_filename(suite->root, "techniques", name, NULL);

    g_autofree char *path = g_build_filename(technique->directory, "cases.json", NULL);
    if (!suite_check_name(name, error))
        return NULL;
    inputs_record_file(&technique->inputs, suite->root, path, NULL);
    return manifest_read(&technique->manifest, path, suite->schema, error) &&
                   check_case_names(&technique->manifest, path, error) &&
                   manifest_check_applications(&technique->manifest, path, error)
               ? technique
               : NULL;
}

bool suite_pattern_matches(const char *pattern, const char *case_name) {
    size_t length = strlen(pattern);
    if (g_str_equal(pattern, case_name) || fnmatch(pattern, case_name, 0) == 0)
        return true;
    // The name of a technique, with or without the slash that a shell's completion adds.
    return length > 0 && g_str_has_prefix(case_name, pattern) &&
           (case_name[length] == '/' || pattern[length - 1] == '/');
}

// Lets a run of one technique ignore the others, broken or not.
static bool may_match(char *const *patterns, const char *technique) {
    g_autofree char *prefix = g_strconcat(technique, "/", NULL);
    for (char *const *pattern = patterns; *pattern; pattern++)
        if (strncmp(*pattern, prefix, MIN(strcspn(*pattern, "*?[\\"), strlen(prefix))) == 0)
            return true;
    return !*patterns;
}

// A link that leads nowhere counts, so that reading it gives an error.
static bool is_present(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

// Other directories may hold shared GLSL. One with a technique.c has lost its cases.json.
static bool is_technique(const Suite *suite, const char *name) {
    g_autofree char *cases = g_build_filename(suite->root, "techniques", name, "cases.json", NULL);
    g_autofree char *code = g_build_filename(suite->root, "techniques", name, "technique.c", NULL);
    return *name != '.' && (is_present(cases) || is_present(code));
}

bool suite_check_strays(const Suite *suite, char *const *patterns, GError **error) {
    g_autofree char *techniques = g_build_filename(suite->root, "techniques", NULL);
    g_autoptr(GPtrArray) names = file_list(techniques, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *directory = g_build_filename(techniques, name, NULL);
        if (*name == '.' || (patterns && !may_match(patterns, name)) || is_technique(suite, name))
            continue;
        if (!stray_check_checkout(suite->root, name, error) ||
            (g_file_test(directory, G_FILE_TEST_IS_DIR) &&
             !stray_check_directory(directory, suite->schema, error)))
            return false;
    }
    return names != NULL;
}

static void add_cases(Suite *suite, Technique *technique, char *const *patterns, bool *matched) {
    LIST_EACH (entry, &technique->manifest.cases) {
        Case found = {g_strconcat(technique->name, "/", entry->name, NULL), technique,
                      &entry->settings};
        bool is_selected = !*patterns, by_wildcard = is_selected;
        for (int i = 0; patterns[i]; i++)
            if (suite_pattern_matches(patterns[i], found.name)) {
                is_selected = matched[i] = true;
                by_wildcard |= strchr(patterns[i], '*') != NULL;
            }
        suite->whole &= by_wildcard;
        if (is_selected)
            g_ptr_array_add(suite->cases, g_memdup2(&found, sizeof found));
        else
            g_free(found.name);
    }
}

static bool fail_unmatched(const Suite *suite, const GPtrArray *directories, const char *pattern,
                           GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < directories->len; i++)
        if (is_technique(suite, directories->pdata[i]))
            g_ptr_array_add(names, g_strdup(directories->pdata[i]));
    for (guint i = 0; i < suite->techniques->len; i++) {
        const Technique *technique = suite->techniques->pdata[i];
        LIST_EACH (entry, &technique->manifest.cases)
            g_ptr_array_add(names, g_strjoin("/", technique->name, entry->name, NULL));
    }
    g_autofree char *suggestion = text_suggestion(pattern, names);
    return FAIL(error, "no case in %s matches '%s'%s", suite->root, pattern, suggestion);
}

static bool select_cases(Suite *suite, char *const *patterns, bool strict, GError **error) {
    char *const none[] = {NULL};
    patterns = patterns ? patterns : none;
    g_autofree char *directory = g_build_filename(suite->root, "techniques", NULL);
    g_autoptr(GPtrArray) names = file_list(directory, error);
    if (!names)
        return false;
    g_autofree bool *matched = g_new0(bool, g_strv_length((char **)patterns) + 1);
    suite->whole = true;
    for (guint i = 0; i < names->len; i++) {
        if (!is_technique(suite, names->pdata[i]))
            continue;
        if (!may_match(patterns, names->pdata[i])) {
            suite->whole = false;
            continue;
        }
        Technique *technique = load_technique(suite, names->pdata[i], error);
        if (!technique)
            return false;
        add_cases(suite, technique, patterns, matched);
    }
    for (int i = 0; patterns[i]; i++)
        if (strict && !matched[i])
            return fail_unmatched(suite, names, patterns[i], error);
    return !strict || suite->cases->len > 0 ||
           FAIL(error, "%s: no directory in it has a cases.json", directory);
}

bool suite_select(Suite *suite, char *const *patterns, GError **error) {
    return suite_check_strays(suite, patterns, error) && select_cases(suite, patterns, true, error);
}

GPtrArray *suite_case_names(const Suite *suite) {
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < suite->cases->len; i++)
        g_ptr_array_add(names, ((Case *)suite->cases->pdata[i])->name);
    return names;
}

bool suite_select_any(Suite *suite, char *const *patterns, GError **error) {
    return select_cases(suite, patterns, false, error);
}
