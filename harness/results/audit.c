#include "results/audit.h"

bool audit_violates_invariant(const FaultResult *fault) {
    return fault->invariant && *fault->invariant;
}

bool audit_is_caught(const FaultResult *fault) {
    return fault->image_failure || fault->error || audit_violates_invariant(fault);
}

bool audit_is_visible(const FaultResult *fault) {
    return fault->moved_pixel_count.value >= AUDIT_PIXELS;
}

static void count_fault(AuditSummary *audit, FaultSummary *summary, const char *case_name,
                        const FaultResult *fault) {
    bool caught = audit_is_caught(fault);
    if (fault->changed) {
        ++*(caught ? &summary->caught_count : &summary->missed_count);
        ++*(caught ? &audit->caught_count : &audit->missed_count);
    }
    summary->detected |= caught;
    summary->detected_by_invariant |= audit_violates_invariant(fault);
    if (!audit_is_visible(fault))
        return;
    audit->visible->pair_count++;
    audit->visible->caught_by_image_count += fault->image_failure != NULL;
    audit->visible->caught_count += caught;
    if (!caught)
        *LIST_APPEND(&summary->visible_misses) =
            (VisibleMiss){g_strdup(case_name), fault->moved_pixel_count.value};
}

// Merged results begin with the counts of their first shard.
static void reset_counts(RunResults *results) {
    g_autoptr(AuditSummary) before = results->audit;
    results->audit = g_new0(AuditSummary, 1);
    results->audit->visible = g_new0(VisibleFaults, 1);
    LIST_EACH (fault, &before->faults)
        *LIST_APPEND(&results->audit->faults) =
            (FaultSummary){.name = g_steal_pointer(&fault->name),
                           .feature = g_steal_pointer(&fault->feature),
                           .doc = g_steal_pointer(&fault->doc)};
}

static void list_undetected(RunResults *results) {
    g_autoptr(GString) visible = g_string_new(NULL);
    LIST_EACH (fault, &results->audit->faults) {
        if (fault->detected)
            continue;
        string_list_append(&results->audit->undetected_faults, fault->name);
        if (fault->visible_misses.count > 0)
            g_string_append_printf(visible, "%s%s", visible->len ? ", " : "", fault->name);
    }
    string_assign(&results->problem, NULL);
    if (visible->len && !results->shard) // another shard may detect it
        string_format(&results->problem, "images change visibly, and no case detects: %s",
                      visible->str);
}

void audit_summarize(RunResults *results) {
    reset_counts(results);
    AuditSummary *audit = results->audit;
    LIST_EACH (result, &results->cases) {
        bool catches_any = false;
        LIST_EACH (fault, &result->faults) {
            FaultSummary *summary = MAP_FIND(&audit->faults, fault->name);
            if (summary)
                count_fault(audit, summary, result->name, fault);
            catches_any |= audit_is_caught(fault);
        }
        if (!catches_any && result->status == STATUS_PASS)
            string_list_append(&audit->idle_cases, result->name);
    }
    list_undetected(results);
}
