#include "run/repeat.h"

#include "base/text.h"

static void append_option(GString *line, const char *option, const char *value) {
    g_autofree char *word = value ? text_shell_word(value) : NULL;
    if (word)
        g_string_append_printf(line, "%s %s", option, word);
}

static void append_each(GString *line, const char *option, char *const *values) {
    for (; values && *values; values++)
        append_option(line, option, *values);
}

void repeat_set_command(CaseResult *result, const Options *options, const char *command,
                        const char *argument, const char *extra_words) {
    if (case_result_is_good(result))
        return;
    g_autofree char *program = text_shell_word(options->program);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s%s%s", program, command, *extra_words ? " " : "", extra_words);
    append_option(line, " --suite", options->suite);
    append_option(line, " --driver", options->driver);
    append_each(line, " --env", options->env_given);
    append_option(line, " --against", options->against);
    append_option(line, " --against-driver", options->against_driver);
    append_each(line, " --against-env", options->against_env_given);
    append_each(line, " --allow-broken-baseline", options->allow_broken_baseline);
    append_each(line, " --set", options->set);
    append_option(line, " --fault", options->fault);
    if (result->status == STATUS_TIMEOUT)
        g_string_append_printf(line, " --timeout %g", options->timeout_seconds);
    append_option(line, *argument == '-' ? " --" : "", argument);
    string_assign(&result->repeat_command, line->str);
}
