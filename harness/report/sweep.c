#include "report/sweep.h"

#include <math.h>
#include <string.h>

#include "report/console.h"

enum { BAR_WIDTH = 28 };

char *sweep_format_value(const Value *value) {
    return value->kind == VALUE_STRING ? g_strdup(value->text) : value_format(value);
}

char *sweep_format_params(const ValueMap *params, char *const *omitted_names) {
    GString *text = g_string_new(NULL);
    LIST_EACH (param, params) {
        g_autofree char *value = sweep_format_value(param);
        if (!omitted_names || !g_strv_contains((const char *const *)omitted_names, param->name))
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", param->name, value);
    }
    return g_string_free(text, false);
}

const char *sweep_get_bottleneck_name(const SweepPoint *point) {
    return point->bottleneck ? stage_get_name(point->bottleneck->stage) : "";
}

static int measure_column(const SweepResult *sweep, const char *key) {
    size_t width = strlen(key);
    LIST_EACH (point, &sweep->points) {
        g_autofree char *text = sweep_format_value(MAP_FIND(&point->params, key));
        width = MAX(width, strlen(text));
    }
    return (int)width;
}

// The parameter columns of one row; with no point, of the heading.
static char *format_row_start(const SweepResult *sweep, const SweepPoint *point) {
    GString *row = g_string_new(NULL);
    LIST_EACH (key, &sweep->varied_keys) {
        g_autofree char *text =
            point ? sweep_format_value(MAP_FIND(&point->params, *key)) : g_strdup(*key);
        g_string_append_printf(row, "%*s  ", measure_column(sweep, *key), text);
    }
    return g_string_free(row, false);
}

static void print_table(FILE *stream, const SweepResult *sweep) {
    double max_ms = 0;
    LIST_EACH (point, &sweep->points)
        max_ms = fmax(max_ms, point->ms.value);
    g_autofree char *heading = format_row_start(sweep, NULL);
    console_print_line(stream, "%s%9s  %-21s %10s", heading, "frame ms", "95% interval",
                       "compile ms");
    LIST_EACH (point, &sweep->points) {
        g_autofree char *start = format_row_start(sweep, point);
        g_autofree char *interval = g_strdup_printf("%.3f to %.3f", unwrap_number(point->low, NAN),
                                                    unwrap_number(point->high, NAN));
        g_autofree char *bar = g_strnfill((gsize)ceil(point->ms.value / max_ms * BAR_WIDTH), '#');
        console_print_line(stream, "%s%9.3f  %-21s %10.1f  %s%s%s", start, point->ms.value,
                           interval, point->compile_ms.value, bar, point->bottleneck ? " " : "",
                           sweep_get_bottleneck_name(point));
    }
}

static char *format_location(const ValueMap *other_params) {
    g_autofree char *params = sweep_format_params(other_params, NULL);
    return g_strconcat(*params ? " at " : "", params, NULL);
}

static void print_cost(FILE *stream, const SweepCost *cost) {
    g_autofree char *location = format_location(&cost->other_params);
    g_autofree char *unit = g_strdelimit(g_strdup(cost->param), ",", '*');
    double ms = cost->ms_per_unit.value;
    double scale = fabs(ms) >= 0.1 ? 1 : fabs(ms) >= 1e-4 ? 1e3 : 1e6;
    console_print_line(
        stream,
        "Each unit of %s costs %.3g %s (%.3g to %.3g)%s; a line explains %.0f%% of the change.",
        unit, ms * scale,
        scale == 1     ? "ms"
        : scale == 1e3 ? "us"
                       : "ns",
        unwrap_number(cost->low, NAN) * scale, unwrap_number(cost->high, NAN) * scale, location,
        cost->fit.value * 100);
}

void sweep_print(FILE *stream, const SweepResult *sweep) {
    print_table(stream, sweep);
    LIST_EACH (cost, &sweep->costs)
        print_cost(stream, cost);
    LIST_EACH (crossover, &sweep->crossovers) {
        g_autofree char *location = format_location(&crossover->other_params);
        console_print_line(
            stream, "The bottleneck moves from %s to %s between %s=%.10g and %.10g%s.",
            stage_get_name(crossover->from), stage_get_name(crossover->to), crossover->param,
            crossover->between.items[0].number, crossover->between.items[1].number, location);
    }
}

// RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe.
static void append_field(GString *csv, const Value *value) {
    g_autofree char *text = sweep_format_value(value);
    g_autoptr(GString) field = g_string_new(text);
    if (value->kind == VALUE_STRING && *text && strchr("=+-@\t\r", *text))
        g_string_prepend_c(field, '\'');
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(text, ",\"\r\n") ? "\"%s\"," : "%s,", field->str);
}

static void append_number(GString *csv, OptionalNumber number) {
    if (number.is_set)
        append_field(csv, &(Value){.kind = VALUE_NUMBER, .number = number.value});
    else
        g_string_append_c(csv, ',');
}

char *sweep_format_csv(const RunResults *results) {
    GString *csv = g_string_new(NULL);
    LIST_EACH (key, &results->sweep->varied_keys)
        append_field(csv, &(Value){.kind = VALUE_STRING, .text = *key});
    g_string_append(csv, "ms,low,high,compile_ms,setup_ms,bottleneck\n");
    LIST_EACH (point, &results->sweep->points) {
        LIST_EACH (param, &point->params)
            append_field(csv, param);
        append_number(csv, point->ms);
        append_number(csv, point->low);
        append_number(csv, point->high);
        append_number(csv, point->compile_ms);
        append_number(csv, point->setup_ms);
        g_string_append_printf(csv, "%s\n", sweep_get_bottleneck_name(point));
    }
    return g_string_free(csv, false);
}
