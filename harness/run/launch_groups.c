#include "run/launch_groups.h"

#include <math.h>

LaunchPosition *launch_groups_find(const Suite *suite, char *const *assignments) {
    LaunchPosition *positions = g_new0(LaunchPosition, suite->cases->len + 1);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < suite->cases->len; i++) {
        const Case *test = suite_get_case(suite, i);
        if (!suite_is_application(test))
            continue;
        g_autoptr(CaseSpec) spec = suite_build_case_spec(suite, test, assignments, NULL);
        Digest key = case_spec_hash_launch(spec);
        if (!g_hash_table_contains(groups, key.hex))
            g_hash_table_insert(groups, g_strdup(key.hex), GUINT_TO_POINTER(i + 1));
        double default_frame =
            spec->settings.application.trace ? (double)INFINITY : APPLICATION_DEFAULT_FRAME;
        positions[i] = (LaunchPosition){GPOINTER_TO_UINT(g_hash_table_lookup(groups, key.hex)),
                                        unwrap_number(spec->settings.frame, default_frame)};
    }
    return positions;
}

typedef struct {
    guint rank; // the index of its group's first job
    double frame;
    guint job;
} RankedJob;

static int compare_ranked_jobs(const void *a, const void *b) {
    const RankedJob *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->frame > second->frame) - (first->frame < second->frame);
}

void launch_groups_gather(GArray *jobs, const LaunchPosition *positions) {
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(RankedJob));
    for (guint i = 0; i < jobs->len; i++) {
        guint job = g_array_index(jobs, guint, i);
        void *group = GUINT_TO_POINTER(positions[job].group);
        if (!group || !g_hash_table_contains(ranks, group))
            g_hash_table_insert(ranks, group, GUINT_TO_POINTER(i));
        RankedJob entry = {GPOINTER_TO_UINT(g_hash_table_lookup(ranks, group)),
                           positions[job].frame, job};
        g_array_append_val(ranked, entry);
    }
    g_array_sort(ranked, compare_ranked_jobs); // stable
    for (guint i = 0; i < jobs->len; i++)
        g_array_index(jobs, guint, i) = g_array_index(ranked, RankedJob, i).job;
}
