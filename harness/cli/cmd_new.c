#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/application_call.h"
#include "report/console.h"
#include "suite/suite.h"

typedef struct {
    StringList files;
} NewFiles;

DECLARE_RECORD(NewFiles, new_files)
DEFINE_RECORD(NewFiles, FIELD(NewFiles, files, "files"));

static bool copy_file(const char *from, const char *to, const char *name, GError **error) {
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    return file_copy(source, target, error);
}

// The templates are the techniques of the example suite.
static char *find_template_directory(const char *kind, GError **error) {
    if (!g_strv_contains((const char *[]){"shader", "model", "c", NULL}, kind)) {
        error_set(error, "--kind is '%s', and must be shader, model or c", kind);
        return NULL;
    }
    g_autofree char *relative = g_strconcat("share/glassay/examples/techniques/", kind, NULL);
    return paths_installed(relative);
}

// The suite that is named, or else the nearest, or else a new one here.
static char *choose_suite_directory(const char *named, GError **error) {
    g_autoptr(Suite) suite = suite_open(named, NULL);
    if (suite && suite->builtin) {
        error_set(error, "the built-in suite is never written; name your own with --suite");
        return NULL;
    }
    return g_canonicalize_filename(suite ? suite->root : named ? named : ".", NULL);
}

// Each template's "$schema" names this copy, which editors find on any machine.
static bool add_schema(const char *techniques, GError **error) {
    g_autofree char *share = paths_installed("share/glassay");
    g_autofree char *path = g_build_filename(techniques, "cases.schema.json", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
           copy_file(share, techniques, "cases.schema.json", error);
}

static bool copy_template(const char *template, const char *directory, GError **error) {
    g_autoptr(GPtrArray) files = file_list(template, error);
    bool ok = files != NULL;
    for (guint i = 0; ok && i < files->len; i++)
        ok = copy_file(template, directory, files->pdata[i], error);
    return ok;
}

// The manifest runs the command where the user typed it.
static bool write_application(char *const *words, const char *suite, const char *directory,
                              GError **error) {
    g_autofree char *current = realpath(".", NULL);
    g_autofree char *root = realpath(suite, NULL);
    g_autofree char *name = g_path_get_basename(directory);
    if (!current || !root)
        return FAIL_ERRNO(error, current ? suite : ".");
    g_autofree char *technique = g_build_filename(root, "techniques", name, NULL);
    g_auto(Manifest) manifest = {0};
    ApplicationSpec *application = &manifest.defaults.application;
    ManifestCase *first_case = LIST_APPEND(&manifest.cases);
    if (!words[1] && has_trace_name(words[0])) {
        g_autofree char *trace = g_canonicalize_filename(words[0], current);
        application->trace = file_make_relative(technique, trace);
        first_case->name = g_strdup("last");
    } else {
        for (; *words; words++)
            string_list_append(&application->command, *words);
        application->directory =
            g_str_equal(current, root) ? NULL : file_make_relative(technique, current);
        *first_case = (ManifestCase){g_strdup("start"),
                                     .settings.frame = wrap_number(APPLICATION_DEFAULT_FRAME)};
    }
    g_autofree char *path = g_build_filename(directory, "cases.json", NULL);
    return manifest_write(&manifest, "../cases.schema.json", path, error);
}

// `template` is NULL for the call's program.
static bool create_technique(const Call *call, const char *template, const char *suite,
                             StringList *written, GError **error) {
    g_autofree char *techniques = g_build_filename(suite, "techniques", NULL);
    g_autofree char *directory = g_build_filename(techniques, call->arguments[0], NULL);
    if (!file_make_directory(techniques, error))
        return false;
    if (mkdir(directory, 0777) != 0)
        return errno == EEXIST ? FAIL(error, "%s already exists; choose another name", directory)
                               : FAIL_ERRNO(error, directory);
    bool ok = add_schema(techniques, error) &&
              (template ? copy_template(template, directory, error)
                        : write_application(call->program_words, suite, directory, error));
    g_autoptr(GPtrArray) files = ok ? file_list(directory, error) : NULL;
    if (!files) {
        file_remove_tree(directory, NULL);
        return false;
    }
    g_autofree char *current = g_get_current_dir();
    const char *shown =
        file_within(current, directory) ? file_within(current, directory) : directory;
    for (guint i = 0; i < files->len; i++)
        *LIST_APPEND(written) = g_build_filename(shown, files->pdata[i], NULL);
    return true;
}

static void print_outcome(const StringList *written, const char *name, const char *suite) {
    LIST_EACH (path, written)
        console_print_line(stdout, "wrote %s", *path);
    g_autofree char *word = text_shell_word(name);
    g_autofree char *path = suite ? text_shell_word(suite) : NULL;
    g_autofree char *option = g_strconcat(path ? " --suite " : "", path, NULL);
    console_print_line(
        stdout,
        "\nNext, draw its cases, look at them in glassay-out/, and make them goldens:\n"
        "  glassay check %s%s\n  glassay approve %s%s",
        word, option, word, option);
}

static int run_new(Call *call, GError **error) {
    g_autofree char *kind = NULL;
    const GOptionEntry entries[] = {
        {"kind", 0, 0, G_OPTION_ARG_STRING, &kind, "shader (the default), model or c", "KIND"},
        {0}};
    if (!command_parse(call, entries, error) || !suite_check_name(call->arguments[0], error))
        return EXIT_BAD_INPUT;
    if (kind && call->program_words) {
        error_set(error, "--kind cannot be used with a command");
        return EXIT_BAD_INPUT;
    }
    g_autofree char *template =
        call->program_words ? NULL : find_template_directory(kind ? kind : "shader", error);
    g_autofree char *suite =
        template || call->program_words ? choose_suite_directory(call->options.suite, error) : NULL;
    if (!suite)
        return EXIT_BAD_INPUT;
    g_auto(NewFiles) written = {0};
    if (!create_technique(call, template, suite, &written.files, error))
        return EXIT_BAD_INPUT;
    if (call->options.json)
        console_print_json(&NewFiles_type, &written);
    else
        print_outcome(&written.files, call->arguments[0], call->options.suite);
    return EXIT_OK;
}

const Command command_new = {
    .name = "new",
    .arguments = "NAME [-- COMMAND... | -- FILE.trace]",
    .summary = "Start a working technique, and a suite if there is none",
    .help =
        "It writes techniques/NAME/, and never replaces a file. With a command or a trace, its\n"
        "cases.json runs that from the current directory.\n\n"
        "Examples:\n"
        "  glassay new viewer -- build/viewer --scene city\n"
        "  glassay new plasma\n"
        "  glassay new house --kind model\n"
        "  glassay new torus --kind c --suite tests/render\n",
    .min_arguments = 1,
    .max_arguments = 1,
    .options = OPTION_SUITE | OPTION_JSON,
    .program_role = PROGRAM_EXTRA,
    .run = run_new,
};
