#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "compare/approve.h"
#include "report/console.h"
#include "results/results_file.h"

static int print_log(const ApprovalLog *log, const Options *options) {
    FILE *stream = options->json ? stderr : stdout;
    int changed_count = 0, refused_count = 0;
    LIST_EACH (change, &log->goldens) {
        ++*(change->action == ACTION_REFUSED ? &refused_count : &changed_count);
        const char *reason = text_or_empty(change->reason);
        console_print_line(stream, "%-9s %s%s%s", approval_action_get_name(change->action),
                           change->name, *reason ? ": " : "", reason);
    }
    console_print_line(stream, "%d golden%s changed, %d refused", changed_count,
                       changed_count == 1 ? "" : "s", refused_count);
    if (options->json)
        console_print_json(&ApprovalLog_type, log);
    return refused_count ? EXIT_FAILED : EXIT_OK;
}

typedef struct {
    Approval approval;
    bool may_have_moved, prune;
} ApproveOptions;

static bool approve_results(const Call *call, const ApproveOptions *options, ApprovalLog *log,
                            GError **error) {
    const Approval *approval = &options->approval;
    if (approval->results && approval->results->compared)
        return approval->rebase || approval->variant
                   ? FAIL(error, "a compare run has no fingerprint for --rebase or --variant")
                   : approve_comparison(approval, options->may_have_moved, options->prune, log,
                                        error);
    g_autoptr(Suite) suite = suite_open(call->options.suite, error);
    if (suite && options->prune)
        return suite_select(suite, NULL, error) && approve_prune(suite, log, error);
    return suite && approve_run(approval, suite, log, error);
}

// Pruning a suite needs no run.
static bool approve_directory(const Call *call, ApproveOptions options, ApprovalLog *log,
                              GError **error) {
    const char *directory = options.approval.run_directory;
    int lock = file_lock_directory(directory, LOCK_SH | LOCK_NB);
    if (lock < 0 && !options.prune)
        return FAIL(error, "no run to approve in %s: %s", directory,
                    errno == EWOULDBLOCK ? "it is still running" : g_strerror(errno));
    bool prunes_named_suite = options.prune && call->options.suite;
    g_autoptr(RunResults) results =
        prunes_named_suite ? NULL : results_read(directory, options.prune ? NULL : error);
    options.approval.results = results;
    bool ok = (results || options.prune) && approve_results(call, &options, log, error);
    if (lock >= 0)
        close(lock);
    return ok;
}

static int run_approve(Call *call, GError **error) {
    g_autofree char *from = NULL;
    gboolean rebase = false, variant = false, pruning = false;
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "The run to take images from (default: --out)",
         "DIR"},
        {"rebase", 0, 0, G_OPTION_ARG_NONE, &rebase,
         "Move passing goldens to the run's fingerprint", NULL},
        {"variant", 0, 0, G_OPTION_ARG_NONE, &variant,
         "Keep exact images for the run's fingerprint beside the references", NULL},
        {"prune", 0, 0, G_OPTION_ARG_NONE, &pruning,
         "Remove goldens that have no case, and do nothing else", NULL},
        {0}};
    if (!command_parse(call, entries, error))
        return EXIT_BAD_INPUT;
    if (rebase + variant + pruning > 1 || (pruning && call->argument_count > 0)) {
        error_set(
            error,
            "--rebase, --variant and --prune exclude each other, and --prune takes no pattern");
        return EXIT_BAD_INPUT;
    }
    Approval approval = {.run_directory = from ? from : call->options.output_directory,
                         .patterns = call->arguments,
                         .rebase = rebase,
                         .variant = variant};
    g_auto(ApprovalLog) log = {0};
    return approve_directory(call, (ApproveOptions){approval, from != NULL, pruning}, &log, error)
               ? print_log(&log, &call->options)
               : EXIT_BAD_INPUT;
}

const Command command_approve = {
    .name = "approve",
    .arguments = "[PATTERN...]",
    .summary = "Make the new and changed images of the last run the goldens",
    .help = "Look at the images first. One that broke an invariant, or that differed between two\n"
            "renders, is refused, as is a run whose input files have changed since.\n\n"
            "Examples:\n"
            "  glassay approve\n"
            "  glassay approve mirror/tilted\n"
            "  glassay approve --from ~/Downloads/glassay-out\n"
            "  glassay approve --rebase\n",
    .max_arguments = -1,
    .options = OPTION_SUITE | OPTION_OUT | OPTION_JSON,
    .run = run_approve,
};
