#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/usage_error.h"
#include "worker/job.h"

#define ENTRY(name) extern const Command command_##name;
#include "commands.inc"
#undef ENTRY

static const Command *const commands[] = {
#define ENTRY(name) &command_##name,
#include "commands.inc"
#undef ENTRY
};

static void print_usage(FILE *stream) {
    fputs("Usage: glassay COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Tests and times OpenGL rendering without a display.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-12s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'glassay COMMAND --help' gives its options and examples.\n"
          "Exit status: 0 all is well; 1 something failed; 2 the call, a file or the environment "
          "is wrong.\n",
          stream);
}

static const Command *find_command(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        g_ptr_array_add(names, (char *)commands[i]->name);
    }
    g_autofree char *suggestion = text_suggestion(name, names);
    error_set(error, "unknown command '%s'%s", name, suggestion);
    return NULL;
}

static int dispatch(int argc, char **argv, GError **error) {
    if (argc < 2 || g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_BAD_INPUT : EXIT_OK;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("glassay " GLASSAY_VERSION);
        return EXIT_OK;
    }
    if (g_str_equal(argv[1], "worker"))
        return job_serve_parent();
    Call call = {find_command(argv[1], error), argc - 1, argv + 1, .options.program = argv[0]};
    int status = call.command ? call.command->run(&call, error) : EXIT_BAD_INPUT;
    if (*error)
        usage_error_record(&call, *error);
    command_clear(&call);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");  // that alone, so that numbers keep their point
    signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error like a full disk
    g_autoptr(GError) error = NULL;
    int status = dispatch(argc, argv, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_set(&error, "standard output: %s", g_strerror(errno));
    if (error)
        notice("%s", error->message);
    return error ? EXIT_BAD_INPUT : status;
}
