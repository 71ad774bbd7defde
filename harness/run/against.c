#include "run/against.h"

#include <stdio.h>

#include "run/cases.h"
#include "run/reference.h"

struct Against {
    const Comparison *comparison;
    const Options *options;
    GoldenStore *goldens, *baseline_goldens;
    GHashTable *replies; // from reference_draw()
};

Against *against_open(const Comparison *comparison, GoldenStore *goldens, const Options *options,
                      GError **error) {
    GoldenStore *baseline_goldens = cases_open_goldens(comparison->baseline.suite, error);
    if (!baseline_goldens)
        return NULL;
    Against *against = g_new(Against, 1);
    *against = (Against){comparison, options, goldens, baseline_goldens, NULL};
    return against;
}

void against_free(Against *against) {
    g_clear_pointer(&against->replies, g_hash_table_unref);
    golden_free(against->baseline_goldens);
    g_free(against);
}

// For a case that both sides have.
static bool is_reapproved(const Against *against, const char *name) {
    const GoldenEntry *candidate = golden_find_entry(against->goldens, name);
    const GoldenEntry *baseline = golden_find_entry(against->baseline_goldens, name);
    return candidate && !(baseline && digest_equals(baseline->digest, candidate->digest)) &&
           !comparison_has_empty_golden_directory(against->comparison, name);
}

bool against_draw_baseline(Against *against, const GArray *indexes, Run *run, GError **error) {
    const Comparison *comparison = against->comparison;
    g_autoptr(GHashTable) requested = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < indexes->len; i++)
        g_hash_table_add(requested, comparison->names->pdata[g_array_index(indexes, guint, i)]);
    g_autoptr(GArray) baseline_indexes = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < comparison->baseline.suite->cases->len; i++) {
        const char *name = suite_get_case(comparison->baseline.suite, i)->name;
        if (g_hash_table_contains(requested, name) && !is_reapproved(against, name))
            g_array_append_val(baseline_indexes, i);
    }
    against->replies = reference_draw(&comparison->baseline, baseline_indexes, against->options,
                                      run_get_results(run), error);
    return against->replies != NULL;
}

const GoldenEntry *against_find_image(const Against *against, const char *name) {
    const ReferenceReply *reply = g_hash_table_lookup(against->replies, name);
    return reply ? reply->golden : NULL;
}

// For a case with no baseline image: why the baseline is broken, or NULL if it is not.
static const char *get_baseline_error(const Against *against, const ReferenceReply *reply,
                                      const CaseResult *result) {
    if (!comparison_find_case(&against->comparison->baseline, result->name))
        return comparison_explain_missing_case(against->comparison, result->name);
    if (!reply)
        return NULL;
    bool driver_lacks_feature =
        reply->result.status == STATUS_SKIP &&
        (result->status == STATUS_SKIP || options_have_baseline_driver(against->options));
    return driver_lacks_feature ? NULL : case_result_get_message(&reply->result);
}

void against_finish_case(const Against *against, CaseResult *result) {
    const ReferenceReply *reply = g_hash_table_lookup(against->replies, result->name);
    if (reply && reply->golden) {
        if (!result->images.expected)
            remove(reply->golden->path); // nothing refers to it
        return;
    }
    // A candidate that has failed keeps its own status, which --baseline may expect.
    const char *baseline_error = get_baseline_error(against, reply, result);
    if (baseline_error && case_result_is_good(result) &&
        comparison_fail_broken_baseline(against->options, baseline_error, result))
        return;
    result->reapproved =
        !reply && comparison_find_case(&against->comparison->baseline, result->name);
    case_result_append_message(result, "compared with its golden, as %s%s",
                               reply                ? "the baseline gave no image: "
                               : result->reapproved ? "that was re-approved"
                                                    : "the baseline lacks this case",
                               reply ? case_result_get_message(&reply->result) : "");
}

bool against_add_removed_cases(const Against *against, Run *run, GError **error) {
    const GPtrArray *cases = against->comparison->baseline.suite->cases;
    for (guint i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (comparison_find_case(&against->comparison->candidate, test->name))
            continue;
        if (!golden_load_index(against->goldens, test->technique->name, error))
            return false;
        CaseResult *result = case_result_new(test->name);
        result->orphan = true;
        if (golden_find_entry(against->baseline_goldens, test->name) &&
            !golden_find_entry(against->goldens, test->name)) {
            result->status = STATUS_SKIP;
            string_assign(&result->message, "removed, with its golden");
        } else {
            case_result_fail(result, CAUSE_GOLDEN, "only the baseline has this case");
        }
        run_add_case(run, result);
    }
    return true;
}
