#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/command.h"
#include "run/repeat.h"

typedef struct {
    const Options *options;
    char *root; // absolute; NULL names a file as it was given
    GPtrArray *paths, *names;
    GHashTable *seen_names; // the names
} Files;

static bool add_file(Files *files, const char *path, GError **error) {
    g_autofree char *absolute = files->root ? g_canonicalize_filename(path, NULL) : NULL;
    const char *name = absolute ? file_within(files->root, absolute) : path;
    if (!name)
        return FAIL(error, "%s is not inside --root %s", path, files->root);
    if (g_hash_table_contains(files->seen_names, name))
        return true;
    char *copy = g_strdup(name);
    g_hash_table_add(files->seen_names, copy);
    g_ptr_array_add(files->names, copy);
    g_ptr_array_add(files->paths, g_strdup(path));
    return true;
}

static bool add_path(Files *files, const char *path, GError **error) {
    struct stat info;
    if (stat(path, &info) != 0)
        return FAIL_ERRNO(error, path);
    if (!S_ISDIR(info.st_mode))
        return add_file(files, path, error);
    g_autoptr(GPtrArray) relative_paths = file_list_tree(path, error);
    bool found = false;
    for (guint i = 0; relative_paths && i < relative_paths->len; i++) {
        if (!g_str_has_suffix(relative_paths->pdata[i], ".shader_test"))
            continue;
        g_autofree char *file = g_build_filename(path, relative_paths->pdata[i], NULL);
        if (!add_file(files, file, error))
            return false;
        found = true;
    }
    return found || (relative_paths && FAIL(error, "%s holds no .shader_test file", path));
}

static void build_request(void *data, guint index, void *request) {
    const Files *files = data;
    ShaderTestRequest *typed = request;
    typed->name = g_strdup(files->names->pdata[index]);
    typed->path = g_strdup(files->paths->pdata[index]);
    struct stat info;
    if (stat(typed->path, &info) == 0)
        string_format(&typed->stamp, "%jd %jd.%09ld", (intmax_t)info.st_size,
                      (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

static void finish_case(void *data, guint index, CaseResult *result) {
    const Files *files = data;
    repeat_set_command(result, files->options, "shader-test", files->paths->pdata[index], "");
}

static void run_files(Run *run, const Call *call, void *root, GError **error) {
    // Without --root: shards agree by their names, wherever each machine keeps the files.
    value_map_clear(&run_get_results(run)->options.command_options);
    run_get_results(run)->skip_counts = g_new0(SkipCounts, 1);
    g_autofree char *absolute = root ? g_canonicalize_filename(root, NULL) : NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen_names = g_hash_table_new(g_str_hash, g_str_equal);
    Files files = {&call->options, absolute, paths, names, seen_names};
    for (char **path = call->arguments; *path; path++)
        if (!add_path(&files, *path, error))
            return;
    Plan plan = {.job_type = &job_type_shader_test,
                 .names = names,
                 .data = &files,
                 .build_request = build_request,
                 .finish_case = finish_case};
    run_execute(run, &plan, error);
}

static int run_shader_test(Call *call, GError **error) {
    g_autofree char *root = NULL;
    const GOptionEntry entries[] = {{"root", 0, 0, G_OPTION_ARG_FILENAME, &root,
                                     "Name cases relative to this directory", "DIR"},
                                    {0}};
    return command_parse(call, entries, error) ? command_run(call, run_files, root, error)
                                               : EXIT_BAD_INPUT;
}

const Command command_shader_test = {
    .name = "shader-test",
    .arguments = "PATH...",
    .summary = "Run piglit .shader_test files",
    .help = "A path is a file, or a directory to search for *.shader_test. A case is named by its "
            "path\n"
            "as given, or relative to --root.\n\n"
            "Examples:\n"
            "  glassay shader-test loop.shader_test\n"
            "  glassay shader-test piglit/tests --root piglit --driver zink --timeout 30\n",
    .min_arguments = 1,
    .max_arguments = -1,
    .options = OPTION_DRIVER | OPTIONS_RUN,
    .writes_results = true,
    .run = run_shader_test,
};
