#include "cli/usage_error.h"
#include "report/console.h"
#include "report/outputs.h"
#include "results/conclude.h"
#include "results/merge.h"

// `incomplete` stands in the directory until the merged results replace it.
static RunResults *merge_shards(OutputDirectory *output, char *const *directories,
                                const GPtrArray *shards, const RunResults *incomplete,
                                GError **error) {
    if (!output_reset(output, incomplete, error))
        return NULL;
    for (guint i = 0; i < shards->len; i++)
        if (!output_copy_images(output, "", directories[i], shards->pdata[i], error))
            return NULL;
    g_autoptr(RunResults) merged = merge_join_shards(shards);
    return outputs_write(output, merged, error) ? g_steal_pointer(&merged) : NULL;
}

static void print_results(const RunResults *merged, const Options *options) {
    Console *console = console_new(options->json ? stderr : stdout, options->output_directory);
    LIST_EACH (result, &merged->cases)
        if (!case_result_is_good(result))
            console_print_case(console, result);
    console_print_summary(console, merged);
    console_free(console);
    if (options->json)
        console_print_results_json(merged);
}

static int run_merge(Call *call, GError **error) {
    call->preserves_output = call_names_output(call); // then it is a shard
    g_autoptr(OutputDirectory) output = command_parse(call, NULL, error)
                                            ? output_open(call->options.output_directory, error)
                                            : NULL;
    if (!output)
        return EXIT_BAD_INPUT;
    for (char **directory = call->arguments; *directory; directory++)
        if (output_is_at(output, *directory)) {
            error_set(error, "%s is both a shard and the output; name another with --out",
                      *directory);
            return EXIT_BAD_INPUT;
        }
    g_autoptr(RunResults) incomplete = run_results_new("merge");
    g_autoptr(GPtrArray) shards = merge_read_shards(call->arguments, error);
    if (!shards) { // an earlier merge must not stand as this one's result
        string_assign(&incomplete->error, (*error)->message);
        call->preserves_output =
            output_reset(output, incomplete, NULL) && outputs_write(output, incomplete, NULL);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(RunResults) merged = merge_shards(output, call->arguments, shards, incomplete, error);
    if (!merged)
        return EXIT_BAD_INPUT;
    print_results(merged, &call->options);
    return (int)results_get_exit_status(merged);
}

const Command command_merge = {
    .name = "merge",
    .arguments = "DIR...",
    .summary = "Join the shards of a run into one result",
    .help = "The exit status is that of the whole run. A shard that is missing, given twice,\n"
            "unfinished, or from other cases, files, options or drivers is refused.\n\n"
            "Example:\n"
            "  glassay check --shard 1/2 --out shard-1\n"
            "  glassay check --shard 2/2 --out shard-2\n"
            "  glassay merge shard-1 shard-2 --out whole\n",
    .min_arguments = 1,
    .max_arguments = -1,
    .options = OPTION_OUT | OPTION_JSON,
    .writes_results = true,
    .run = run_merge,
};
