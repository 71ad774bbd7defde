// The options that commands share.
#include <math.h>

#include "base/text.h"
#include "cli/command.h"
#include "driver/environment.h"
#include "instrument/fault/fault.h"
#include "run/path_variables.h"
#include "run/schedule.h"

enum { DEFAULT_TIMEOUT_SECONDS = 120, MAX_JOBS = 256 };

// Text options are file names to GLib, which then leaves their bytes alone in any locale.
static void add_shared_options(GOptionContext *context, unsigned groups, Options *options) {
    const struct {
        OptionGroup group;
        GOptionEntry entry;
    } shared[] = {
        {OPTION_SUITE,
         {"suite", 0, 0, G_OPTION_ARG_FILENAME, &options->suite,
          "The suite, or 'builtin' (default: the nearest upward)", "DIR"}},
        {OPTION_DRIVER,
         {"driver", 0, 0, G_OPTION_ARG_FILENAME, &options->driver,
          "osmesa, llvmpipe, softpipe, zink or gpu[:N]", "NAME"}},
        {OPTION_DRIVER,
         {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->env_given,
          "Set a variable for the driver", "K=V"}},
        {OPTION_SET,
         {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->set,
          "Set a parameter, width, height, frame, time, seed or mutant", "K=V"}},
        {OPTION_SET,
         {"fault", 0, 0, G_OPTION_ARG_FILENAME, &options->fault,
          "Inject one of the faults that 'audit --list' names", "NAME"}},
        {OPTION_AGAINST,
         {"against", 0, 0, G_OPTION_ARG_FILENAME, &options->against,
          "Compare with another checkout of the suite", "SUITE"}},
        {OPTION_AGAINST,
         {"allow-broken-baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
          &options->allow_broken_baseline, "Accept that the baseline cannot draw these cases",
          "PATTERN"}},
        {OPTION_AGAINST_DRIVER,
         {"against-driver", 0, 0, G_OPTION_ARG_FILENAME, &options->against_driver,
          "Compare with another driver", "NAME"}},
        {OPTION_AGAINST_DRIVER,
         {"against-env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->against_env_given,
          "Compare with the driver under this variable", "K=V"}},
        {OPTION_INCONCLUSIVE,
         {"allow-inconclusive", 0, 0, G_OPTION_ARG_NONE, &options->allow_inconclusive,
          "Pass a case whose timings cannot rule out a slowdown", NULL}},
        {OPTION_OUT,
         {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->output_directory,
          "The directory for results (default: " DEFAULT_OUT ")", "DIR"}},
        {OPTION_TIMEOUT,
         {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->timeout_seconds,
          "The limit for one case (default: 120)", "SECONDS"}},
        {OPTION_JOBS,
         {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs,
          "Compilers, and untimed cases, at once (default: one a core)", "N"}},
        {OPTION_RUNNER,
         {"shuffle", 0, 0, G_OPTION_ARG_FILENAME, &options->shuffle_seed,
          "Run in an order chosen by this seed", "SEED"}},
        {OPTION_SHARD,
         {"shard", 0, 0, G_OPTION_ARG_FILENAME, &options->shard,
          "Run part I of N, from 1; 'merge' joins the parts", "I/N"}},
        {OPTION_RUNNER,
         {"durations", 0, 0, G_OPTION_ARG_FILENAME, &options->durations,
          "Balance shards by an earlier run, or its results.csv", "PATH"}},
        {OPTION_RUNNER,
         {"resume", 0, 0, G_OPTION_ARG_NONE, &options->resume,
          "Finish the interrupted run in the output directory", NULL}},
        {OPTION_RUNNER,
         {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &options->baseline,
          "Expected failures, as in failures.csv", "FILE"}},
        {OPTION_SKIPS,
         {"skips", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->skips,
          "Regular expressions for cases not to run", "FILE"}},
        {OPTION_RUNNER,
         {"flakes", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->flakes,
          "Regular expressions for cases known to be flaky", "FILE"}},
        {OPTION_JSON,
         {"json", 0, 0, G_OPTION_ARG_NONE, &options->json,
          "Print the result as JSON, and nothing else", NULL}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (groups & shared[i].group)
            g_option_context_add_main_entries(context, (GOptionEntry[]){shared[i].entry, {0}},
                                              NULL);
}

static bool parse_shard(Options *options, GError **error) {
    g_auto(GStrv) parts = g_strsplit(options->shard, "/", 2);
    guint64 index = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, SCHEDULE_MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
        return FAIL(error, "--shard %s: it must be I/N, with I from 1 to N, and N at most %d",
                    options->shard, SCHEDULE_MAX_SHARDS);
    options->shard_index = (int)index;
    options->shard_count = (int)count;
    return true;
}

// The value of an option as it is stored; VALUE_NULL for one that was not given.
static Value get_option_value(const GOptionEntry *entry) {
    const void *data = entry->arg_data;
    switch (entry->arg) {
    case G_OPTION_ARG_NONE:
        return (Value){.kind = *(const gboolean *)data ? VALUE_BOOL : VALUE_NULL, .number = 1};
    case G_OPTION_ARG_INT:
        return (Value){.kind = VALUE_NUMBER, .number = *(const int *)data};
    case G_OPTION_ARG_DOUBLE:
        return (Value){.kind = isfinite(*(const double *)data) ? VALUE_NUMBER : VALUE_NULL,
                       .number = *(const double *)data};
    case G_OPTION_ARG_STRING_ARRAY:
    case G_OPTION_ARG_FILENAME_ARRAY: {
        char **words = *(char **const *)data;
        return (Value){.kind = words ? VALUE_STRING : VALUE_NULL,
                       .text = words ? g_strjoinv(" ", words) : NULL};
    }
    default:
        return (Value){.kind = *(char *const *)data ? VALUE_STRING : VALUE_NULL,
                       .text = g_strdup(*(char *const *)data)};
    }
}

static void record_command_options(const GOptionEntry *entry, ValueMap *values) {
    for (; entry && entry->long_name; entry++) {
        g_auto(Value) value = get_option_value(entry);
        if (value.kind != VALUE_NULL)
            value_map_set(values, entry->long_name, &value);
    }
}

// That is what an unset shell variable gives.
static bool check_fault_name(const char *name, GError **error) {
    if (fault_find_by_name(name))
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < FAULT_COUNT; i++)
        g_ptr_array_add(names, (char *)fault_get_name(fault_get_by_index(i)));
    g_autofree char *suggestion = text_suggestion(name, names);
    return FAIL(error, "unknown fault '%s'%s ('glassay audit --list' names them)", name,
                suggestion);
}

static bool check_not_empty(const char *option, const char *directory, GError **error) {
    return !directory || *directory ||
           FAIL(error, "%s is empty, and must name a directory", option);
}

static bool check_options(Options *options, unsigned groups, GError **error) {
    if (!options->output_directory)
        options->output_directory = g_strdup(DEFAULT_OUT);
    if (!check_not_empty("--out", options->output_directory, error) ||
        !check_not_empty("--suite", options->suite, error) ||
        !check_not_empty("--against", options->against, error))
        return false;
    if (options->shard && !parse_shard(options, error))
        return false;
    if (options->jobs < 1 || options->jobs > MAX_JOBS)
        return FAIL(error, "-j must be from 1 to %d", MAX_JOBS);
    if (!(options->timeout_seconds > 0) || !isfinite(options->timeout_seconds))
        return FAIL(error, "--timeout must be a number of seconds above 0");
    if (options->fault && !check_fault_name(options->fault, error))
        return false;
    if (options->allow_broken_baseline && !options_have_baseline(options))
        return FAIL(error,
                    "--allow-broken-baseline needs --against, --against-driver or --against-env");
    if (!(groups & OPTION_DRIVER))
        return true;
    g_auto(StringMap) against_env = {0};
    return environment_parse(options->env_given, &options->env, error) &&
           environment_parse(options->against_env_given, &against_env, error) &&
           environment_check_driver(options->driver, error) &&
           environment_check_driver(options->against_driver, error) &&
           environment_drop_inherited(options->driver, error) &&
           path_variables_resolve_inherited(error);
}

// GLib takes "-j 8" but not make's "-j8".
static char **split_job_counts(const Call *call, int word_count) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < word_count; i++) {
        bool joined = g_str_has_prefix(call->argv[i], "-j") && g_ascii_isdigit(call->argv[i][2]);
        if (joined)
            g_strv_builder_add(words, "-j");
        g_strv_builder_add(words, call->argv[i] + (joined ? 2 : 0));
    }
    return g_strv_builder_end(words);
}

// Returns the number of the words that precede the program.
static int split_program(Call *call) {
    for (int i = 0; call->command->program_role && i < call->argc; i++)
        if (g_str_equal(call->argv[i], "--")) {
            call->program_words = call->argv + i + 1;
            return i;
        }
    return call->argc;
}

static bool has_valid_argument_count(const Call *call) {
    const Command *command = call->command;
    int count =
        call->argument_count + (call->program_words && command->program_role == PROGRAM_AS_CASE);
    return count >= command->min_arguments &&
           (command->max_arguments < 0 || count <= command->max_arguments) &&
           (!call->program_words || *call->program_words);
}

bool command_parse(Call *call, const GOptionEntry *command_entries, GError **error) {
    const Command *command = call->command;
    call->options.jobs = MIN((int)g_get_num_processors(), MAX_JOBS);
    call->options.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;

    g_autofree char *name = g_strconcat("glassay ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->help);
    if (command_entries)
        g_option_context_add_main_entries(context, command_entries, NULL);
    add_shared_options(context, command->options, &call->options);
    g_option_context_add_main_entries(
        context,
        (GOptionEntry[]){{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->arguments,
                          NULL, command->arguments},
                         {0}},
        NULL);
    g_auto(GStrv) words = split_job_counts(call, split_program(call));
    if (!g_option_context_parse_strv(context, &words, error)) {
        g_prefix_error(error, "%s: ", command->name);
        return false;
    }
    if (!call->arguments)
        call->arguments = g_new0(char *, 1);
    call->argument_count = (int)g_strv_length(call->arguments);
    if (!has_valid_argument_count(call))
        return FAIL(error, "usage: %s %s; see '%s --help'", name, command->arguments, name);
    record_command_options(command_entries, &call->options.command_options);
    return check_options(&call->options, command->options, error);
}

void command_clear(Call *call) {
    Options *options = &call->options;
    char *texts[] = {
        options->suite,        options->driver,  options->fault,          options->output_directory,
        options->shuffle_seed, options->against, options->against_driver, options->shard,
        options->durations,    options->baseline};
    char **lists[] = {call->arguments,
                      options->env_given,
                      options->set,
                      options->against_env_given,
                      options->skips,
                      options->flakes,
                      options->allow_broken_baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    value_map_clear(&options->command_options);
    string_map_clear(&options->env);
}
