#include "results/conclude.h"

#include "results/audit.h"
#include "results/validation.h"

static void count_skips(RunResults *results) {
    SkipCounts counts = {0};
    LIST_EACH (result, &results->cases) {
        counts.driver_count += result->script.skip_reason == SKIP_DRIVER;
        counts.unsupported_count += result->script.skip_reason == SKIP_UNSUPPORTED;
    }
    *results->skip_counts = counts;
}

static void require_decision(RunResults *results) {
    LIST_EACH (result, &results->cases)
        if (result->timing.decided.value ||
            (results->options.allow_inconclusive && result->timing.ratio.is_set))
            return;
    string_assign(&results->problem,
                  "no case was decided; a quieter machine or more --seconds may help");
}

void results_conclude(RunResults *results) {
    g_free(results->summary);
    results->summary = g_new0(StatusCounts, 1);
    LIST_EACH (result, &results->cases)
        results->summary->counts[result->status]++;
    if (!results->complete)
        return;
    if (results->validation)
        validation_summarize(results);
    if (results->slowdown_threshold.is_set && !results->shard)
        require_decision(results);
    if (results->audit)
        audit_summarize(results);
    if (results->skip_counts)
        count_skips(results);
}

const char *results_get_problem(const RunResults *results) {
    if (results->error)
        return results->error;
    if (!results->complete)
        return "the run did not finish";
    if (results->shard)
        return NULL; // the rest concerns the whole run, and is for `merge` to report
    if (results->problem)
        return results->problem;
    LIST_EACH (result, &results->cases)
        if (result->status != STATUS_SKIP)
            return NULL;
    return "every case was skipped, so nothing was tested";
}

ExitStatus results_get_exit_status(const RunResults *results) {
    if (results->error)
        return EXIT_BAD_INPUT;
    ExitStatus status = results_get_problem(results) ? EXIT_FAILED : EXIT_OK;
    LIST_EACH (result, &results->cases) {
        if (case_result_has_cause(result, CAUSE_INPUT))
            return EXIT_BAD_INPUT;
        if (!case_result_is_good(result))
            status = EXIT_FAILED;
    }
    return status;
}
