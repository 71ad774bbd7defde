#include "perf/grid.h"

#include <math.h>
#include <string.h>

static void axis_free(void *data) {
    Axis *axis = data;
    g_free(axis->name);
    g_strfreev(axis->keys);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->axes);
    g_free(grid);
}

static bool parse_number(const char *text, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

static bool add_range(Axis *axis, const char *item, GError **error) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.+?)\\.\\.(.+?)(?:(?<![eE])([*+])(.+))?$", item, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    double first = 0, last = 0, step = 1;
    bool multiply = count > 4 && *parts[3] == '*';
    if (count < 4 || !parse_number(parts[1], &first) || !parse_number(parts[2], &last) ||
        (count > 4 && *parts[3] && !parse_number(parts[4], &step)) || last < first ||
        (multiply ? step <= 1 || first <= 0 : step <= 0))
        return FAIL(error, "'%s' is not a rising range such as 1..8, 0..1+0.25 or 64..4096*2",
                    item);
    for (int i = 0; axis->values->len <= GRID_MAX_POINTS; i++) {
        double value = multiply ? first * pow(step, i) : first + step * i;
        if (value > last + fabs(last - first) * 1e-9)
            break;
        g_ptr_array_add(axis->values, g_strdup_printf("%.12g", value));
    }
    return true;
}

// Commas inside brackets belong to a vector.
static bool add_items(Axis *axis, const char *list, GError **error) {
    for (const char *start = list, *end = list;; start = ++end) {
        for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
            depth += (*end == '[') - (*end == ']');
        g_autofree char *item = g_strstrip(g_strndup(start, (size_t)(end - start)));
        if (!*item)
            return FAIL(error, "a value is empty");
        if (!strstr(item, ".."))
            g_ptr_array_add(axis->values, g_steal_pointer(&item));
        else if (!add_range(axis, item, error))
            return false;
        if (!*end)
            return true;
    }
}

static bool add_axis(Grid *grid, const char *specification, GHashTable *keys, GError **error) {
    const char *equals = strchr(specification, '=');
    if (!equals || equals == specification || !g_utf8_validate(specification, -1, NULL))
        return FAIL(error, "it must be KEY=A,B,C");
    Axis *axis = g_new(Axis, 1);
    *axis = (Axis){.name = g_strndup(specification, (size_t)(equals - specification)),
                   .values = g_ptr_array_new_with_free_func(g_free),
                   .numeric = true,
                   .stride = grid->points};
    axis->keys = g_strsplit(axis->name, ",", 0);
    g_ptr_array_add(grid->axes, axis);
    for (char **key = axis->keys; *key; key++)
        if (!g_hash_table_add(keys, *key))
            return FAIL(error, "'%s' is varied twice", *key);
    if (!add_items(axis, equals + 1, error))
        return false;
    for (guint i = 0; i < axis->values->len; i++)
        axis->numeric &= parse_number(axis->values->pdata[i], &(double){0});
    grid->points *= axis->values->len;
    return grid->points <= GRID_MAX_POINTS ||
           FAIL(error, "past the limit of %d points", GRID_MAX_POINTS);
}

Grid *grid_parse(char *const *specifications, GError **error) {
    g_autoptr(Grid) grid = g_new(Grid, 1);
    *grid = (Grid){g_ptr_array_new_with_free_func(axis_free), 1};
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *specifications; specifications++)
        if (!add_axis(grid, *specifications, keys, error)) {
            g_prefix_error(error, "--vary %s: ", *specifications);
            return NULL;
        }
    return g_steal_pointer(&grid);
}

guint grid_position(const Axis *axis, guint point) {
    return point / axis->stride % axis->values->len;
}

const char *grid_value(const Axis *axis, guint point) {
    return axis->values->pdata[grid_position(axis, point)];
}

double grid_amount(const Axis *axis, guint point) {
    return pow(g_ascii_strtod(grid_value(axis, point), NULL), g_strv_length(axis->keys));
}

char **grid_assignments(const Grid *grid, guint point, const Axis *except) {
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    for (guint i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        for (char **key = axis->keys; axis != except && *key; key++) {
            g_autofree char *assignment = g_strconcat(*key, "=", grid_value(axis, point), NULL);
            g_strv_builder_add(assignments, assignment);
        }
    }
    return g_strv_builder_end(assignments);
}
