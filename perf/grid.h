// The points of a sweep: every combination of the values that `--vary` gives.
#pragma once

#include "base/error.h"

enum { GRID_MAX_POINTS = 256 };

typedef struct {
    char *name; // "size", or "width,height" for keys that move together
    char **keys;
    GPtrArray *values; // as text
    bool numeric;
    guint stride; // between neighbouring points along this axis
} Axis;

typedef struct {
    GPtrArray *axes; // the first one changes fastest
    guint points;
} Grid;

// Each is KEY[,KEY...]=ITEM[,ITEM...], and an item is a value or a range: 1..8,
// 0..1+0.25, 64..4096*2.
Grid *grid_parse(char *const *specifications, GError **error);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

guint grid_position(const Axis *axis, guint point);
const char *grid_value(const Axis *axis, guint point);

// The load along a numeric axis: its value, multiplied once for each key, so that width,height
// counts pixels.
double grid_amount(const Axis *axis, guint point);

// "KEY=VALUE" for every key of a point, leaving out the axis `except` (may be NULL).
char **grid_assignments(const Grid *grid, guint point, const Axis *except);
