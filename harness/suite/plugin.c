#include "suite/plugin.h"

#include <unistd.h>

#include "base/cache.h"
#include "base/digest.h"
#include "base/inputs.h"
#include "suite/plugin_cache.h"

typedef struct {
    Technique *technique;
    PluginBuild plugin;
    GError *error;
} Build;

static void build_free(void *pointer) {
    Build *build = pointer;
    plugin_build_clear(&build->plugin);
    g_clear_error(&build->error);
    g_free(build);
}

static void store_result(const Suite *suite, Build *build) {
    Technique *technique = build->technique;
    technique->plugin = g_steal_pointer(&build->plugin.path);
    const GPtrArray *inputs = build->plugin.inputs;
    for (guint i = 0; i < inputs->len; i += 2) {
        g_autofree char *path = g_build_filename(technique->directory, inputs->pdata[i], NULL);
        inputs_record_file(&technique->inputs, suite->root, path, inputs->pdata[i + 1]);
    }
}

static void compile_in_pool(void *pointer, void *unused) {
    (void)unused;
    Build *build = pointer;
    plugin_cache_compile(&build->plugin, &build->error);
}

static bool use_own_plugin(const Suite *suite, Technique *technique, GError **error) {
    technique->plugin = g_canonicalize_filename(technique->manifest.plugin, technique->directory);
    Digest digest;
    if (!digest_file(technique->plugin, &digest, error)) {
        g_prefix_error(error, "%s/cases.json: plugin: ", technique->directory);
        return false;
    }
    inputs_record_file(&technique->inputs, suite->root, technique->plugin, digest.hex);
    return true;
}

// The installed suite comes with its plugins, and so needs no compiler.
static bool find_prebuilt(const Suite *suite, Technique *technique) {
    g_autofree char *path = g_strdup_printf("%s/lib/glassay/%s.so", suite->tree, technique->name);
    if (suite->builtin && g_file_test(path, G_FILE_TEST_EXISTS))
        technique->plugin = g_steal_pointer(&path);
    return technique->plugin != NULL;
}

// Adds a Build to `builds` when the technique has C and the cache has no build of it.
static bool plan_build(const Suite *suite, Technique *technique, GHashTable *states,
                       GPtrArray *builds, GError **error) {
    if (technique->manifest.plugin)
        return use_own_plugin(suite, technique, error);
    g_autofree char *source = g_build_filename(technique->directory, "technique.c", NULL);
    if (!g_file_test(source, G_FILE_TEST_EXISTS) || find_prebuilt(suite, technique))
        return true;
    Build *build = g_new(Build, 1);
    *build = (Build){technique, .plugin.name = technique->name};
    g_ptr_array_add(builds, build);
    if (!compiler_init(&build->plugin.compiler, technique->directory, suite->tree, error))
        return false;
    LIST_EACH (extra_source, &technique->manifest.sources)
        compiler_add_source(&build->plugin.compiler, *extra_source);
    if (plugin_cache_find(&build->plugin, states)) {
        store_result(suite, build);
        g_ptr_array_set_size(builds, (int)builds->len - 1);
    }
    return true;
}

bool plugin_prepare(Suite *suite, int jobs, GError **error) {
    g_autoptr(GHashTable) states =
        dependencies_new_state_table(); // techniques share most of their headers
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func(build_free);
    const Technique *previous = NULL;
    for (guint i = 0; i < suite->cases->len; i++) {
        Technique *technique = ((Case *)suite->cases->pdata[i])->technique;
        if (technique != previous && !plan_build(suite, technique, states, builds, error))
            return false;
        previous = technique;
    }
    if (builds->len == 0)
        return true;
    if (isatty(STDERR_FILENO))
        notice("compiling %u technique%s", builds->len, builds->len == 1 ? "" : "s");
    GThreadPool *pool = g_thread_pool_new(compile_in_pool, NULL, jobs, true, NULL);
    for (guint i = 0; i < builds->len; i++)
        g_thread_pool_push(pool, builds->pdata[i], NULL);
    g_thread_pool_free(pool, false, true);
    cache_trim("plugins");
    for (guint i = 0; i < builds->len; i++) {
        Build *build = builds->pdata[i];
        if (build->error) {
            g_propagate_error(error, g_steal_pointer(&build->error));
            return false;
        }
        store_result(suite, build);
    }
    return true;
}
