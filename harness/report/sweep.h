// A sweep's results as a table with bars, as CSV and as an SVG plot.
#pragma once

#include <stdio.h>

#include "records/run_results.h"

void sweep_print(FILE *stream, const SweepResult *sweep);

// The caller frees the text of each of these.
char *sweep_format_csv(const RunResults *results);
char *sweep_format_svg(const RunResults *results);

// A parameter's value as it would be typed.
char *sweep_format_value(const Value *value);

// "a=1 b=2". `omitted_names` may be NULL.
char *sweep_format_params(const ValueMap *params, char *const *omitted_names);

// The name of the point's bottleneck, or "".
const char *sweep_get_bottleneck_name(const SweepPoint *point);
