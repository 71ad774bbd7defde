#include "suite/compiler.h"

#include <string.h>

static bool add_words(GPtrArray *arguments, const char *variable, const char *fallback,
                      GError **error) {
    const char *text = g_getenv(variable);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text && text[strspn(text, " \t\n")] ? text : fallback, NULL, &words,
                            NULL))
        return FAIL(error, "$%s cannot be split into words: %s", variable, text);
    for (char **word = words; *word; word++)
        g_ptr_array_add(arguments, g_strdup(*word));
    return true;
}

bool compiler_init(Compiler *compiler, const char *directory, const char *tree, GError **error) {
    static const char *const flags[] = {"-std=c11",
                                        "-D_DEFAULT_SOURCE",
                                        "-O2",
                                        "-fPIC",
                                        "-ffp-contract=off",
                                        "-Werror=implicit-function-declaration",
                                        "-Werror=incompatible-pointer-types",
                                        "-I"};
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    *compiler = (Compiler){.directory = directory, .arguments = arguments};
    if (!add_words(arguments, "CC", "cc", error))
        return false;
    compiler->program_word_count = arguments->len;
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_ptr_array_add(arguments, g_strdup(flags[i]));
    g_ptr_array_add(arguments, g_build_filename(tree, "include", NULL));
    // Once installed, glad's headers are here, where they clash with no other package's.
    g_ptr_array_add(arguments, g_strdup_printf("-I%s/include/glassay-gl", tree));
    if (!add_words(arguments, "GLASSAY_CFLAGS", "-g1", error))
        return false;
    g_ptr_array_add(arguments, g_strdup("technique.c"));
    return true;
}

void compiler_add_source(Compiler *compiler, const char *path) {
    // "./" keeps a name that starts with a dash from being a flag.
    g_ptr_array_add(compiler->arguments, g_strconcat("./", path, NULL));
}

void compiler_clear(Compiler *compiler) {
    g_clear_pointer(&compiler->arguments, g_ptr_array_unref);
}

char *compiler_run(const Compiler *compiler, const char *const *extra_arguments,
                   const char *temporary_directory, char **log, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, compiler->arguments, NULL, NULL);
    for (; *extra_arguments; extra_arguments++)
        g_ptr_array_add(words, (char *)*extra_arguments);
    g_ptr_array_add(words, NULL);
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    env = g_environ_setenv(env, "TMPDIR", temporary_directory, true);
    g_autofree char *output = NULL;
    g_autofree char *diagnostics = NULL;
    int status = 0;
    if (!g_spawn_sync(compiler->directory, (char **)words->pdata, env, G_SPAWN_SEARCH_PATH, NULL,
                      NULL, &output, &diagnostics, &status, error)) {
        g_prefix_error(error, "%s/technique.c needs a C compiler: ", compiler->directory);
        return NULL;
    }
    if (status != 0) {
        error_set(error, "%s/technique.c does not build:\n%s", compiler->directory,
                  g_strchomp(diagnostics));
        return NULL;
    }
    if (log)
        *log = g_steal_pointer(&diagnostics);
    return g_steal_pointer(&output);
}
