#include "report/findings.h"

#include <string.h>

#include "report/console.h"
#include "results/audit.h"

enum { LINE_WIDTH = 96, MAX_LISTED_CASES = 3 };

// Prints nothing for an empty list.
static void print_names(FILE *stream, const char *heading, const StringList *names) {
    if (names->count == 0)
        return;
    console_print_line(stream, "%s", heading);
    g_autoptr(GString) line = g_string_new(" ");
    for (guint i = 0; i < names->count; i++) {
        if (line->len > 1 && line->len + strlen(names->items[i]) > LINE_WIDTH) {
            console_print_line(stream, "%s", line->str);
            g_string_assign(line, " ");
        }
        g_string_append_printf(line, " %s%s", names->items[i], i + 1 < names->count ? "," : "");
    }
    console_print_line(stream, "%s", line->str);
}

static void append_count(GString *text, int count, const char *label) {
    if (count)
        g_string_append_printf(text, "%s%d %s", text->len ? ", " : "", count, label);
}

static void print_validation(FILE *stream, const ValidationSummary *validation) {
    console_print_line(stream, "\n%-32s %-12s %s", "feature", "status", "cases");
    LIST_EACH (feature, &validation->features) {
        g_autoptr(GString) counts = g_string_new(NULL);
        append_count(counts, feature->passed_count, "pass");
        append_count(counts, feature->failed_count, "fail");
        append_count(counts, feature->known_failure_count, "fail as expected");
        append_count(counts, feature->unsupported_count, "skipped");
        console_print_line(stream, "%-32s %-12s %s", feature->name,
                           feature_status_get_name(feature->status),
                           counts->len ? counts->str : "-");
    }
    fputc('\n', stream);
    print_names(stream, "Every failing case uses:", &validation->shared_features);
    LIST_EACH (suspect, &validation->suspects)
        console_print_line(stream, "Suspect: %s (%d of the %d cases that use it fail)",
                           suspect->name, suspect->failed_count, suspect->used_count);
}

static void print_visible_misses(FILE *stream, const FaultSummary *fault) {
    guint count = fault->visible_misses.count;
    for (guint i = 0; i < MIN(count, MAX_LISTED_CASES); i++)
        console_print_line(stream, "    passes in %s, with %.0f pixels moved",
                           fault->visible_misses.items[i].case_name,
                           fault->visible_misses.items[i].moved_pixel_count);
    if (count > MAX_LISTED_CASES)
        console_print_line(stream, "    and visibly in %u more", count - MAX_LISTED_CASES);
}

static void print_audit(FILE *stream, const AuditSummary *audit) {
    int detected_count = 0, by_invariant_count = 0;
    console_print_line(stream, "\n%-28s %6s %6s  %s", "fault", "caught", "missed",
                       "by an invariant");
    LIST_EACH (fault, &audit->faults) {
        detected_count += fault->detected;
        by_invariant_count += fault->detected_by_invariant;
        if (!fault->detected && !fault->missed_count)
            continue;
        console_print_line(stream, "%-28s %6d %6d  %s", fault->name, fault->caught_count,
                           fault->missed_count, fault->detected_by_invariant ? "yes" : "no");
        print_visible_misses(stream, fault);
    }
    fputc('\n', stream);
    print_names(stream, "Faults that no case detects:", &audit->undetected_faults);
    print_names(stream, "Cases that catch nothing:", &audit->idle_cases);
    console_print_line(stream, "Faults: %d of %u detected, %d by invariants alone.", detected_count,
                       audit->faults.count, by_invariant_count);
    console_print_line(stream, "Changed images: %d caught, %d missed.", audit->caught_count,
                       audit->missed_count);
    console_print_line(stream,
                       "With %d pixels or more moved by over %d levels: %d of %d caught, %d by the "
                       "comparison alone.",
                       AUDIT_PIXELS, AUDIT_LEVELS, audit->visible->caught_count,
                       audit->visible->pair_count, audit->visible->caught_by_image_count);
}

void findings_print(FILE *stream, const RunResults *results) {
    const SkipCounts *skips = results->skip_counts;
    if (results->validation && results->validation->features.count > 0)
        print_validation(stream, results->validation);
    if (results->audit && results->audit->visible)
        print_audit(stream, results->audit);
    if (skips && skips->driver_count + skips->unsupported_count > 0)
        console_print_line(
            stream, "Skipped: %d for what the driver lacks, %d for what glassay does not support.",
            skips->driver_count, skips->unsupported_count);
}
