#include "report/diagnosis.h"

#include <math.h>

#include "base/text.h"
#include "report/console.h"

enum { BAR_WIDTH = 20 };

static const double min_shown_share = 0.005;

// The stages come largest first. Those of a mixed verdict are the ones close to the largest.
static bool is_limiting(const DiagnosisResult *scope, const StageResult *stage) {
    if (scope->bottleneck == STAGE_MIXED)
        return stage->share * 1.5 > scope->stages.items[0].share;
    return scope->bottleneck == stage->stage;
}

static char *format_verdict(const DiagnosisResult *scope) {
    GString *text = g_string_new(stage_get_name(scope->bottleneck));
    const char *separator = ": ";
    LIST_EACH (stage, &scope->stages) {
        if (!is_limiting(scope, stage))
            continue;
        if (scope->bottleneck == STAGE_MIXED)
            g_string_append_printf(text, "%s%s", separator, stage_get_name(stage->stage));
        g_string_append_printf(text, " %.0f%%", 100 * stage->share);
        separator = ", ";
    }
    return g_string_free(text, false);
}

static void print_stages(FILE *stream, const DiagnosisResult *scope) {
    console_print_line(stream, "  %-12s %5s  %-11s  %12s", "stage", "share", "interval",
                       "gain at most");
    LIST_EACH (stage, &scope->stages) {
        if (stage->high < min_shown_share)
            continue;
        g_autofree char *bar = g_strnfill((size_t)lround(stage->share * BAR_WIDTH), '#');
        console_print_line(stream, "  %-12s %4.0f%%  %3.0f to %3.0f%%  %9.3f ms%s%s",
                           stage_get_name(stage->stage), 100 * stage->share, 100 * stage->low,
                           100 * stage->high, stage->gain_ms, *bar ? "  " : "", bar);
    }
}

static void print_experiments(FILE *stream, const DiagnosisResult *scope) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    console_print_line(stream, "\n  %-32s %9s  %s", "experiment", "time left", "interval");
    LIST_EACH (stage, &scope->stages)
        LIST_EACH (experiment, &stage->experiments) {
            const char *note = text_or_empty(experiment->note);
            if (!g_hash_table_add(shown, experiment->name))
                continue;
            if (experiment->ratio.is_set)
                console_print_line(stream, "  %-32s %8.0f%%  %3.0f to %3.0f%%%s%s",
                                   experiment->name, 100 * experiment->ratio.value,
                                   100 * experiment->low.value, 100 * experiment->high.value,
                                   *note ? "  " : "", note);
            else
                console_print_line(stream, "  %-32s %s", experiment->name, note);
        }
}

static void print_passes(FILE *stream, const DiagnosisResult *frame, bool verbose) {
    if (frame->passes.count < 2)
        return;
    if (!verbose)
        console_print_line(stream, "\n  %-24s %12s  %s", "pass", "time", "bottleneck");
    LIST_EACH (pass, &frame->passes) {
        g_autofree char *verdict = format_verdict(pass);
        if (verbose) {
            console_print_line(stream, "\nPass %s: %.3f ms; bottleneck: %s\n", pass->name, pass->ms,
                               verdict);
            print_stages(stream, pass);
            print_experiments(stream, pass);
        } else {
            console_print_line(stream, "  %-24s %9.3f ms  %s", pass->name, pass->ms, verdict);
        }
    }
}

static void print_advice(FILE *stream, const DiagnosisResult *frame) {
    LIST_EACH (stage, &frame->stages)
        if (is_limiting(frame, stage)) {
            console_print_line(stream, "\nUsual remedies for %s:", stage_get_name(stage->stage));
            LIST_EACH (remedy, &stage->remedies)
                console_print_line(stream, "  - %s", *remedy);
        }
    if (frame->bottleneck == STAGE_INCONCLUSIVE)
        console_print_line(stream, "\nThe intervals overlap. Unless an experiment has a note, more "
                                   "--seconds or a quieter machine will narrow them.");
    if (frame->note)
        console_print_line(stream, "\nNote: %s; raise --seconds.", frame->note);
}

void diagnosis_print(FILE *stream, const char *case_name, const DiagnosisResult *diagnosis,
                     bool verbose) {
    g_autofree char *verdict = format_verdict(diagnosis);
    console_print_line(stream, "\n%s: %.3f ms a frame; bottleneck: %s\n", case_name, diagnosis->ms,
                       verdict);
    print_stages(stream, diagnosis);
    print_experiments(stream, diagnosis);
    print_passes(stream, diagnosis, verbose);
    print_advice(stream, diagnosis);
    fputc('\n', stream);
}
