#include "results/validation.h"

#include <math.h>

#include "instrument/feature.h"

static const FeatureSet all_features = ~(FeatureSet)0;

// The numbers count cases.
typedef struct {
    int passed[FEATURE_COUNT], failed[FEATURE_COUNT], known[FEATURE_COUNT];
    GArray *failing; // the FeatureSet of features of each failing case that drew anything
} FeatureCounts;

static bool has_feature(FeatureSet set, Feature feature) {
    return set & ENUM_BIT(feature);
}

static FeatureSet get_features(const CaseResult *result) {
    FeatureSet set = 0;
    LIST_EACH (name, &result->features)
        for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
            if (g_str_equal(*name, feature_get_name(feature)))
                set |= ENUM_BIT(feature);
    return set;
}

static void count_case(FeatureCounts *counts, const CaseResult *result) {
    FeatureSet set = result->status == STATUS_SKIP ? 0 : get_features(result);
    bool passed = result->status == STATUS_PASS || result->status == STATUS_XPASS;
    int *column = passed                        ? counts->passed
                  : case_result_is_good(result) ? counts->known
                                                : counts->failed;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        column[feature] += has_feature(set, feature);
    if (set && column == counts->failed)
        g_array_append_val(counts->failing, set);
}

static void list_features(const FeatureCounts *counts, const RunResults *results) {
    ValidationSummary *summary = results->validation;
    int gl_version = results->driver ? results->driver->gl_version : G_MAXINT;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        int passed = counts->passed[feature], failed = counts->failed[feature],
            known = counts->known[feature];
        FeatureStatus status = failed + known ? FEATURE_FAILED
                               : passed       ? FEATURE_PASSED
                                              : FEATURE_UNSUPPORTED;
        if (passed + failed + known || feature_get_version(feature) > gl_version)
            *LIST_APPEND(&summary->features) = (FeatureSummary){
                g_strdup(feature_get_name(feature)), status, passed, failed, known, 0};
    }
    // A skipped case has drawn nothing, so its row is the requirement that the driver did not meet.
    LIST_EACH (result, &results->cases) {
        if (result->status != STATUS_SKIP || !result->missing_feature)
            continue;
        FeatureSummary *row = MAP_ENSURE(&summary->features, result->missing_feature);
        row->unsupported_count++;
        if (row->passed_count + row->failed_count + row->known_failure_count == 0)
            row->status = FEATURE_UNSUPPORTED;
    }
}

// The best of `candidates` by Ochiai's coefficient, which is high for a feature that most of the
// failing cases use, and that few passing ones do. FEATURE_COUNT if no failing case uses any.
static Feature find_most_suspicious(const FeatureCounts *counts, FeatureSet candidates) {
    Feature best = FEATURE_COUNT;
    double max_score = 0;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        int failed = 0;
        for (guint i = 0; has_feature(candidates, feature) && i < counts->failing->len; i++)
            failed += has_feature(g_array_index(counts->failing, FeatureSet, i), feature);
        double score = failed ? failed / sqrt(failed + counts->passed[feature]) : 0;
        if (score > 0 && score >= max_score)
            best = feature, max_score = score;
    }
    return best;
}

static void list_shared_features(const FeatureCounts *counts, ValidationSummary *summary) {
    FeatureSet shared = all_features;
    for (guint i = 0; i < counts->failing->len; i++)
        shared &= g_array_index(counts->failing, FeatureSet, i);
    for (Feature next; (next = find_most_suspicious(counts, shared)) != FEATURE_COUNT;) {
        string_list_append(&summary->shared_features, feature_get_name(next));
        shared &= ~ENUM_BIT(next);
    }
}

// Each suspect removes its cases from the list, so that a second bug gets a suspect of its own.
static FeatureSet cover_failures(const FeatureCounts *counts) {
    g_autoptr(GArray) remaining = g_array_copy(counts->failing);
    FeatureCounts rest = *counts;
    rest.failing = remaining;
    FeatureSet suspects = 0;
    for (Feature next; (next = find_most_suspicious(&rest, all_features)) != FEATURE_COUNT;) {
        suspects |= ENUM_BIT(next);
        for (guint i = remaining->len; i-- > 0;)
            if (has_feature(g_array_index(remaining, FeatureSet, i), next))
                g_array_remove_index_fast(remaining, i);
    }
    return suspects;
}

// Filtering is no suspect beside textures if those mostly fail too, and cover all its failures.
static bool is_covered(const FeatureCounts *counts, Feature feature, FeatureSet others) {
    for (Feature other = 0; other < FEATURE_COUNT; other++)
        if (other == feature || counts->failed[other] <= counts->passed[other])
            others &= ~ENUM_BIT(other);
    for (guint i = 0; i < counts->failing->len; i++) {
        FeatureSet set = g_array_index(counts->failing, FeatureSet, i);
        if (has_feature(set, feature) && !(set & others))
            return false;
    }
    return true;
}

static void list_suspects(const FeatureCounts *counts, ValidationSummary *summary) {
    FeatureSet set = cover_failures(counts);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (has_feature(set, feature) && is_covered(counts, feature, set))
            set &= ~ENUM_BIT(feature);
    for (Feature next; (next = find_most_suspicious(counts, set)) != FEATURE_COUNT;) {
        *LIST_APPEND(&summary->suspects) =
            (SuspectFeature){g_strdup(feature_get_name(next)), counts->failed[next],
                             counts->failed[next] + counts->passed[next]};
        set &= ~ENUM_BIT(next);
    }
}

void validation_summarize(RunResults *results) {
    g_autoptr(GArray) failing = g_array_new(false, false, sizeof(FeatureSet));
    FeatureCounts counts = {.failing = failing};
    LIST_EACH (result, &results->cases)
        count_case(&counts, result);
    validation_summary_clear(results->validation);
    list_features(&counts, results);
    list_shared_features(&counts, results->validation);
    list_suspects(&counts, results->validation);
}
