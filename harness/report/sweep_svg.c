// A sweep as a plot: the first axis runs along x, and each setting of the others is a line.
#include <math.h>

#include "base/text.h"
#include "report/sweep.h"

enum { LEFT = 70, RIGHT = 600, TOP = 44, BOTTOM = 340, WIDTH = 820, HEIGHT = 400, MAX_TICKS = 10 };

typedef struct {
    GString *svg;
    int points_per_line;
    double *x; // of each position along the line
    double max_ms;
} Plot;

static void add_text(const Plot *plot, double x, double y, const char *attributes,
                     const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(plot->svg, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes,
                           escaped);
}

static const Value *get_x_value(const SweepPoint *point) {
    return &point->params.items[0];
}

// Numbers are placed by value, unless they grow by a constant factor; all else is evenly spaced.
static void compute_x_positions(Plot *plot, const SweepPoint *points) {
    double min = INFINITY, max = -INFINITY;
    bool numeric = true, geometric = plot->points_per_line > 2;
    for (int i = 0; i < plot->points_per_line; i++) {
        const Value *value = get_x_value(&points[i]);
        double *x = &plot->x[i];
        *x = value->kind == VALUE_NUMBER ? value->number : NAN;
        numeric &= isfinite(*x);
        geometric &= i < 2 || fabs(x[0] * x[-2] / (x[-1] * x[-1]) - 1) < 1e-6;
        min = fmin(min, *x);
        max = fmax(max, *x);
    }
    for (int i = 0; i < plot->points_per_line; i++) {
        double share = numeric && !geometric && max > min ? (plot->x[i] - min) / (max - min)
                       : plot->points_per_line > 1        ? i / (plot->points_per_line - 1.0)
                                                          : 0.5;
        plot->x[i] = LEFT + 20 + share * (RIGHT - LEFT - 40);
    }
}

static double get_y(const Plot *plot, double ms) {
    return BOTTOM - ms / plot->max_ms * (BOTTOM - TOP);
}

static void add_axes(Plot *plot, const RunResults *results) {
    double step = pow(10, floor(log10(plot->max_ms / 2)));
    step *= plot->max_ms / step > 10 ? 5 : plot->max_ms / step > 5 ? 2 : 1;
    int steps = (int)ceil(plot->max_ms / step);
    plot->max_ms = steps * step;
    for (int i = 0; i <= steps; i++) {
        g_autofree char *label = g_strdup_printf("%g", i * step);
        g_string_append_printf(plot->svg, "<path d='M%d %.1fH%d' stroke='#ddd'/>\n", LEFT,
                               get_y(plot, i * step), RIGHT);
        add_text(plot, LEFT - 8, get_y(plot, i * step) + 4, "text-anchor='end'", label);
    }
    add_text(plot, (LEFT + RIGHT) / 2.0, BOTTOM + 44, "text-anchor='middle'", results->sweep->axis);
    double last_label_x = -INFINITY;
    for (int i = 0; i < plot->points_per_line; i++) {
        g_autofree char *label = sweep_format_value(get_x_value(&results->sweep->points.items[i]));
        if (fabs(plot->x[i] - last_label_x) < (double)(RIGHT - LEFT - 40) / MAX_TICKS)
            continue;
        last_label_x = plot->x[i];
        add_text(plot, last_label_x, BOTTOM + 20, "text-anchor='middle'", label);
    }
    g_autofree char *title =
        g_strconcat(results->case_name, ": frame time in ms, with 95% intervals", NULL);
    add_text(plot, LEFT, 24, "font-size='15' font-weight='bold'", title);
}

static void add_line(const Plot *plot, const SweepResult *sweep, int index) {
    const SweepPoint *point = &sweep->points.items[index * plot->points_per_line];
    static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#555"};
    const char *color = colors[(size_t)index % G_N_ELEMENTS(colors)];
    g_auto(GStrv) axis_keys = g_strsplit(sweep->axis, ",", 0);
    g_autofree char *legend = sweep_format_params(&point->params, axis_keys);
    g_string_append_printf(plot->svg, "<g fill='%s'>\n", color);
    add_text(plot, RIGHT + 16, TOP + 10 + 18 * index, "", legend);

    g_autoptr(GString) path = g_string_new(NULL);
    for (int i = 0; i < plot->points_per_line; i++, point++) {
        double x = plot->x[i], y = get_y(plot, point->ms.value);
        g_string_append_printf(path, "%.1f,%.1f ", x, y);
        g_string_append_printf(plot->svg,
                               "<path d='M%.1f %.1fh8m-4 0V%.1fm-4 0h8' stroke='%s'/><circle "
                               "cx='%.1f' cy='%.1f' r='3'/>\n",
                               x - 4, get_y(plot, point->low.value), get_y(plot, point->high.value),
                               color, x, y);
        add_text(plot, x, get_y(plot, point->high.value) - 7, "text-anchor='middle' font-size='10'",
                 sweep_get_bottleneck_name(point));
    }
    g_string_append_printf(plot->svg,
                           "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/></g>\n",
                           path->str, color);
}

char *sweep_format_svg(const RunResults *results) {
    const SweepResult *sweep = results->sweep;
    int line_count = (int)sweep->points.count / sweep->axis_point_count;
    int points_per_line =
        line_count > 0 ? sweep->axis_point_count : 0; // a failed sweep has no points
    g_autofree double *x = g_new0(double, points_per_line);
    Plot plot = {g_string_new(NULL), points_per_line, x, 1e-6};
    LIST_EACH (point, &sweep->points)
        plot.max_ms = fmax(plot.max_ms, point->high.value * 1.05);
    g_string_printf(plot.svg,
                    "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                    "font-family='sans-serif' font-size='12'>\n"
                    "<rect width='100%%' height='100%%' fill='white'/>\n",
                    WIDTH, MAX(HEIGHT, TOP + 18 * (line_count + 1)));
    compute_x_positions(&plot, sweep->points.items);
    add_axes(&plot, results);
    for (int i = 0; i < line_count; i++)
        add_line(&plot, sweep, i);
    return g_string_free(g_string_append(plot.svg, "</svg>\n"), false);
}
