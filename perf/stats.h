// Statistics for noisy timings. They rest on ranks, so a few wild samples do not move them.
#pragma once

#include <stddef.h>

typedef struct {
    double value, low, high;
} Estimate;

// `share` is in [0, 1]. NaN for no samples.
double stats_quantile(const double *samples, size_t count, double share);

// The median, with a distribution-free interval that misses the true one with a chance of at most
// `alpha`. With too few samples for that, the interval is infinite.
Estimate stats_median(const double *samples, size_t count, double alpha);

// The mean of the middle 60%, with the interval of Tukey and McLaughlin. It needs far fewer
// samples than the median's, provided that they are roughly symmetric; below 3 it is infinite.
Estimate stats_trimmed_mean(const double *samples, size_t count, double alpha);

// The t that Student's distribution exceeds, on either side, with a chance of `alpha`.
double stats_student(int degrees, double alpha);

// The slope of the least-squares line. `fit` gets the share of the variance that it explains.
double stats_slope(const double *x, const double *y, size_t count, double *fit);
