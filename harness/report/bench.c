#include "report/bench.h"

#include <math.h>
#include <string.h>

#include "report/console.h"

static void print_comparison(FILE *stream, const CaseResult *result, int name_width) {
    const CaseTiming *timing = &result->timing;
    const char *verdict = timing->verdict ? timing_verdict_get_name(timing->verdict) : "";
    if (timing->ratio.is_set)
        console_print_line(stream, "%-*s %12.3f %11.3f %7.3f  %5.3f to %-6.3f %s", name_width,
                           result->name, result->ms.value, timing->baseline_ms.value,
                           timing->ratio.value, timing->ratio_low.value,
                           unwrap_number(timing->ratio_high, INFINITY), verdict);
    else
        console_print_line(stream, "%-*s %49s %s", name_width, result->name, "", verdict);
}

static double get_counter(const CaseTiming *timing, CounterId counter) {
    return timing->counters ? unwrap_number(timing->counters->values[counter], NAN) : NAN;
}

static void print_timing(FILE *stream, const CaseResult *result, int name_width) {
    const CaseTiming *timing = &result->timing;
    g_autofree char *interval =
        g_strdup_printf("%.3f to %.3f", timing->low_ms.value, timing->high_ms.value);
    console_print_line(
        stream, "%-*s %9.3f  %-19s %10.1f %6.0f %7.0f %10.0f %10.0f %10.0f", name_width,
        result->name, result->ms.value, interval, timing->compile_ms.value,
        get_counter(timing, COUNTER_DRAWS), get_counter(timing, COUNTER_STATE_CHANGES),
        get_counter(timing, COUNTER_PRIMITIVES), get_counter(timing, COUNTER_SAMPLES),
        get_counter(timing, COUNTER_BYTES_UPLOADED) + get_counter(timing, COUNTER_BYTES_READ));
    for (CounterId counter = 0; timing->fallen_from && counter < COUNTER_COUNT; counter++)
        if (timing->fallen_from->values[counter].is_set)
            console_print_line(
                stream, "  %s fell from %.0f to %.0f; --save-counters keeps the gain",
                counter_get_name(counter), timing->fallen_from->values[counter].value,
                get_counter(timing, counter));
}

void bench_print(FILE *stream, const RunResults *results) {
    int name_width = (int)strlen("case");
    LIST_EACH (result, &results->cases)
        name_width = MAX(name_width, (int)strlen(result->name));
    bool is_comparison = results->slowdown_threshold.is_set;
    if (is_comparison)
        console_print_line(stream, "%-*s %12s %11s %7s  %-15s %s", name_width, "case",
                           "candidate ms", "baseline ms", "ratio", "95% interval", "verdict");
    else
        console_print_line(stream, "%-*s %9s  %-19s %10s %6s %7s %10s %10s %10s", name_width,
                           "case", "frame ms", "95% interval", "compile ms", "draws", "changes",
                           "primitives", "samples", "bytes");
    LIST_EACH (result, &results->cases)
        if (is_comparison)
            print_comparison(stream, result, name_width);
        else if (result->timing.samples.count > 0)
            print_timing(stream, result, name_width);
}
