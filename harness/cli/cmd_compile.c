#include "base/file.h"
#include "cli/command.h"
#include "run/cases.h"

static bool copy_plugin(const Technique *technique, const char *directory, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.so", directory, technique->name);
    return file_copy(technique->plugin, path, error);
}

static int run_compile(Call *call, GError **error) {
    g_autofree char *directory = NULL;
    const GOptionEntry entries[] = {{"to", 0, 0, G_OPTION_ARG_FILENAME, &directory,
                                     "Also write each plugin there, as TECHNIQUE.so", "DIR"},
                                    {0}};
    g_autoptr(Suite) suite =
        command_parse(call, entries, error)
            ? cases_open(call->options.suite, call->arguments, &call->options, error)
            : NULL;
    if (!suite)
        return EXIT_BAD_INPUT;
    for (guint i = 0; directory && i < suite->techniques->len; i++) {
        const Technique *technique = suite->techniques->pdata[i];
        if (technique->plugin && !copy_plugin(technique, directory, error))
            return EXIT_BAD_INPUT;
    }
    return EXIT_OK;
}

const Command command_compile = {
    .name = "compile",
    .arguments = "[PATTERN...]",
    .summary = "Compile C techniques without drawing them",
    .help = "Other commands compile what they need. This one finds build errors quickly, or makes\n"
            "files to name as \"plugin\" on a machine that has no compiler.\n\n"
            "Examples:\n"
            "  glassay compile\n"
            "  glassay compile mirror --to plugins\n",
    .max_arguments = -1,
    .options = OPTION_SUITE | OPTION_JOBS,
    .run = run_compile,
};
