#include "suite/plugin_cache.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/temporary.h"
#include "suite/scan_includes.h"
#include "suite/scan_toolchain.h"

// Checkouts share a dependency list, so that a new one needs no compiler. Each also has its own,
// so that two with different dependencies do not overwrite each other's on every run.
typedef enum { LIST_PER_DIRECTORY, LIST_SHARED, LIST_SCOPE_COUNT } ListScope;

void plugin_build_clear(PluginBuild *build) {
    compiler_clear(&build->compiler);
    g_clear_pointer(&build->path, g_free);
    g_clear_pointer(&build->inputs, g_ptr_array_unref);
}

static char *acquire_entry(Digest key, const char *extension) {
    g_autofree char *name = g_strconcat(key.hex, extension, NULL);
    return cache_acquire("plugins", name);
}

static Digest hash_command(const PluginBuild *build, const char *salt) {
    const GPtrArray *arguments = build->compiler.arguments;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "glassay " GLASSAY_VERSION "\n%s\n%s\n", salt, build->name);
    for (guint i = 0; i < arguments->len; i++)
        g_string_append_c(g_string_append(key, arguments->pdata[i]), '\0');
    return digest_bytes(key->str, key->len, 0);
}

static char *acquire_list(const PluginBuild *build, ListScope scope) {
    return acquire_entry(hash_command(build, scope == LIST_SHARED ? "" : build->compiler.directory),
                         ".list");
}

// Returns the plugin's key for the current state of `list`, and sets build->inputs.
static Digest hash_inputs(PluginBuild *build, const char *list, GHashTable *states) {
    g_clear_pointer(&build->inputs, g_ptr_array_unref);
    build->inputs = g_ptr_array_new_with_free_func(g_free);
    return hash_command(
        build, dependencies_hash(list, build->compiler.directory, states, build->inputs).hex);
}

bool plugin_cache_find(PluginBuild *build, GHashTable *states) {
    for (ListScope scope = 0; scope < LIST_SCOPE_COUNT && !build->path; scope++) {
        g_autofree char *list_path = acquire_list(build, scope);
        g_autofree char *list = file_read(list_path, FILE_LIMIT_TEXT, NULL, NULL);
        g_autofree char *path =
            list ? acquire_entry(hash_inputs(build, list, states), ".so") : NULL;
        if (path && g_file_test(path, G_FILE_TEST_EXISTS))
            build->path = g_steal_pointer(&path);
    }
    return build->path != NULL;
}

static char *make_build_directory(bool *is_cached, GError **error) {
    g_autofree char *uuid = g_uuid_string_random();
    Digest name = digest_text(uuid);
    g_autofree char *path = acquire_entry(name, ".build");
    *is_cached = g_mkdir_with_parents(path, 0777) == 0;
    if (*is_cached)
        return g_steal_pointer(&path);
    if (errno == ENOSPC || errno == EDQUOT) {
        error_set(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    const char *parent = temporary_get_directory(error);
    if (!parent) {
        g_prefix_error(error, "%s is not writable (GLASSAY_CACHE sets the cache directory), and ",
                       path);
        return NULL;
    }
    g_autofree char *temporary_path = g_build_filename(parent, name.hex, NULL);
    return file_make_directory(temporary_path, error) ? g_steal_pointer(&temporary_path) : NULL;
}

// Queries the compiler for all dependencies but the linker's inputs. A failed query leaves them
// incomplete; if the cause is in the sources, compiling them reports it.
static void scan_compiler(const Compiler *compiler, const char *build_directory,
                          Dependencies *dependencies, GPtrArray *library_directories) {
    g_autofree char *log = NULL;
    g_autofree char *commands = NULL;
    g_autofree char *rules = compiler_run(compiler, (const char *[]){"-M", "-MT", ":", "-v", NULL},
                                          build_directory, &log, NULL);
    g_free(compiler_run(compiler, (const char *[]){"-###", "-shared", "-o", "/dev/null", NULL},
                        build_directory, &commands, NULL));
    dependencies->incomplete |= !commands;
    scan_includes(dependencies, rules ? rules : "", log ? log : "");
    scan_toolchain(dependencies, compiler, commands ? commands : "", library_directories);
}

// Compiles `output` and collects its dependencies.
static bool compile_plugin(PluginBuild *build, const char *build_directory, const char *output,
                           Dependencies *dependencies, Digest *key, GError **error) {
    const Compiler *compiler = &build->compiler;
    struct stat start;
    if (stat(build_directory, &start) != 0)
        return FAIL_ERRNO(error, build_directory);
    g_autoptr(GPtrArray) library_directories = g_ptr_array_new_with_free_func(g_free);
    scan_compiler(compiler, build_directory, dependencies, library_directories);
    g_autofree char *source_list = dependencies_serialize(dependencies);
    Digest state_before = dependencies_hash(source_list, compiler->directory, NULL, NULL);
    g_autofree char *rules_path = g_build_filename(build_directory, "link.d", NULL);
    g_autofree char *rules_flag = g_strconcat("--dependency-file=", rules_path, NULL);
    g_autofree char *standard_output = compiler_run(
        compiler, (const char *[]){"-shared", "-o", output, "-lm", "-Xlinker", rules_flag, NULL},
        build_directory, NULL, error);
    if (!standard_output) {
        if (strstr((*error)->message, g_strerror(ENOSPC))) // the linker names no file
            g_prefix_error(error, "%s: %s\n", build_directory, g_strerror(ENOSPC));
        return false;
    }
    g_autofree char *rules = file_read(rules_path, FILE_LIMIT_TEXT, NULL, NULL);
    scan_linker_inputs(dependencies, rules ? rules : "", library_directories, build_directory,
                       start.st_ctim);
    g_autofree char *list = dependencies_serialize(dependencies);
    *key = hash_inputs(build, list, NULL);
    return g_str_equal(state_before.hex,
                       dependencies_hash(source_list, compiler->directory, NULL, NULL).hex) ||
           FAIL(error, "%s: a source changed while it was being built; run again",
                compiler->directory);
}

static bool store_plugin(PluginBuild *build, const char *output, const Dependencies *dependencies,
                         Digest key, GError **error) {
    // No lookup computes the digest of the plugin's own bytes.
    if (dependencies->incomplete && !digest_file(output, &key, error))
        return false;
    build->path = acquire_entry(key, ".so");
    // Another run may have built it meanwhile, and --resume needs its bytes to stay as they are.
    if (!g_file_test(build->path, G_FILE_TEST_EXISTS) && rename(output, build->path) != 0)
        return FAIL_ERRNO(error, build->path);
    g_autofree char *list = dependencies_serialize(dependencies);
    for (ListScope scope = 0; scope < LIST_SCOPE_COUNT && !dependencies->incomplete; scope++) {
        g_autofree char *list_path = acquire_list(build, scope);
        if (!file_write(list_path, list, strlen(list), error))
            return false;
    }
    return true;
}

bool plugin_cache_compile(PluginBuild *build, GError **error) {
    bool is_cached = false;
    g_autofree char *build_directory = make_build_directory(&is_cached, error);
    if (!build_directory)
        return false;
    g_autofree char *output = g_build_filename(build_directory, "plugin.so", NULL);
    g_auto(Dependencies) dependencies = dependencies_new(build->compiler.directory);
    Digest key;
    bool ok = compile_plugin(build, build_directory, output, &dependencies, &key, error);
    if (!is_cached) {
        build->path = g_steal_pointer(&output);
        return ok;
    }
    ok = ok && store_plugin(build, output, &dependencies, key, error);
    file_remove_tree(build_directory, NULL);
    return ok;
}
