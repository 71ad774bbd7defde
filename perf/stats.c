#include "perf/stats.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double *sorted_copy(const double *samples, size_t count) {
    double *sorted = g_memdup2(samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, compare);
    return sorted;
}

static double quantile_of_sorted(const double *sorted, size_t count, double share) {
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = MIN(below + 1, count - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

double stats_quantile(const double *samples, size_t count, double share) {
    if (count == 0)
        return NAN;
    g_autofree double *sorted = sorted_copy(samples, count);
    return quantile_of_sorted(sorted, count, share);
}

// The number of samples below the true median is binomial, which gives the ranks of the bounds.
Estimate stats_median(const double *samples, size_t count, double alpha) {
    if (count == 0)
        return (Estimate){NAN, -INFINITY, INFINITY};
    g_autofree double *sorted = sorted_copy(samples, count);
    Estimate estimate = {quantile_of_sorted(sorted, count, 0.5), -INFINITY, INFINITY};
    double log_chance = -(double)count * G_LN2, tail = 0;
    for (size_t rank = 0; 2 * rank < count; rank++) {
        tail += exp(log_chance);
        if (tail > alpha / 2)
            break;
        estimate.low = sorted[rank];
        estimate.high = sorted[count - 1 - rank];
        log_chance += log((double)(count - rank) / (double)(rank + 1));
    }
    return estimate;
}

// The chance that |T| < sqrt(degrees) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
static double student_within(int degrees, double angle) {
    double c = cos(angle), term = degrees % 2 ? c : 1, sum = 0;
    for (int k = degrees % 2; k <= degrees - 2; k += 2) {
        sum += term;
        term *= c * c * (k + 1) / (k + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double stats_student(int degrees, double alpha) {
    double low = 0, high = G_PI_2;
    for (int i = 0; i < 60; i++)
        *(student_within(degrees, (low + high) / 2) < 1 - alpha ? &low : &high) = (low + high) / 2;
    return sqrt(degrees) * tan(low);
}

Estimate stats_trimmed_mean(const double *samples, size_t count, double alpha) {
    if (count < 3)
        return (Estimate){stats_quantile(samples, count, 0.5), -INFINITY, INFINITY};
    g_autofree double *sorted = sorted_copy(samples, count);
    size_t cut = count / 5, kept = count - 2 * cut;
    double mean = 0, clamped_mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = CLAMP(sorted[i], sorted[cut], sorted[count - 1 - cut]);
        clamped_mean += sorted[i] / (double)count;
        mean += i >= cut && i < count - cut ? sorted[i] / (double)kept : 0;
    }
    for (size_t i = 0; i < count; i++)
        squares += pow(sorted[i] - clamped_mean, 2);
    double reach =
        stats_student((int)kept - 1, alpha) * sqrt(squares / (double)(kept * (kept - 1)));
    return (Estimate){mean, mean - reach, mean + reach};
}

double stats_slope(const double *x, const double *y, size_t count, double *fit) {
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < count; i++) {
        mean_x += x[i] / (double)count;
        mean_y += y[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        xx += (x[i] - mean_x) * (x[i] - mean_x);
        xy += (x[i] - mean_x) * (y[i] - mean_y);
        yy += (y[i] - mean_y) * (y[i] - mean_y);
    }
    *fit = xy * xy / (xx * yy);
    return xy / xx;
}
