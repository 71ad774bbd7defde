// No single threshold works across drivers, so each differing pixel is classified by the
// implementation-defined behaviour that explains it, and each class has its own limit.
// docs/drivers.md describes the rules.
#include "image/tolerance.h"

#include <stdlib.h>
#include <string.h>

#include "image/difference.h"

enum {
    CPU_LEVELS = 4,
    NOISE_LEVELS = 5,
    CONTRAST_DIVISOR = 8,             // the filtering error is at most the local contrast over this
    CELL_SIZE = 8,                    // the next three limits hold for every window of 2 by 2 cells
    MAX_WINDOW_EDGE_PIXELS = 12,      // fewer than a whole edge that crosses the window
    MAX_WINDOW_ISOLATED_OUTLIERS = 2, // fewer than the smallest object
    MEAN_LEVELS = 2,                  // or for a case with more noise, a third of that
    // Of all pixels at edges. GL lets a vertex snap to 1/16 of a pixel, which moves it by up to
    // 1/32.
    MOVED_DIVISOR = 32,
    FILTERED_DIVISOR = 16,
    BASE_PIXEL_ALLOWANCE = 6, // pixels that may differ even in an image with few edges
    DITHER_BLOCK = 4,         // patterns repeat within this many pixels
};

typedef enum {
    PIXEL_NOISE,            // rounding
    PIXEL_FILTERED,         // a small part of the contrast around it
    PIXEL_EDGE,             // the colour of a neighbour, or a blend with it
    PIXEL_ISOLATED_OUTLIER, // a detail smaller than a pixel, beside an edge in both images
    PIXEL_UNEXPLAINED,      // none of the above
} PixelClass;

typedef struct {
    int edge_count, isolated_count;
    int bias[4]; // the sum of the differences that noise and filtering explain
} Cell;

typedef struct {
    const Image *a, *b;
    int noise_limit, bias_limit; // limits, on the 16-bit scale
    int remaining_outliers;      // that are still allowed
    int column_count, row_count;
    Cell *cells;
    gint64 filtered_count;
} Comparison;

typedef struct {
    int value[4], min[4], max[4];
} Neighbourhood;

static Neighbourhood read_neighbourhood(const Image *image, int x, int y) {
    Neighbourhood n;
    for (int c = 0; c < 4; c++)
        n.value[c] = n.min[c] = n.max[c] = image_sample(image, x, y, c);
    for (int v = MAX(y - 1, 0); v <= MIN(y + 1, image->height - 1); v++)
        for (int u = MAX(x - 1, 0); u <= MIN(x + 1, image->width - 1); u++)
            for (int c = 0; c < 4; c++) {
                int sample = image_sample(image, u, v, c);
                n.min[c] = MIN(n.min[c], sample);
                n.max[c] = MAX(n.max[c], sample);
            }
    return n;
}

static PixelClass classify_pixel(const Comparison *comparison, int x, int y) {
    Neighbourhood a = read_neighbourhood(comparison->a, x, y),
                  b = read_neighbourhood(comparison->b, x, y);
    int delta = 0, out_of_range = 0, contrast_a = 0, contrast_b = 0;
    for (int c = 0; c < 4; c++) {
        delta = MAX(delta, abs(a.value[c] - b.value[c]));
        out_of_range = MAX(out_of_range, MAX(b.min[c] - a.value[c], a.value[c] - b.max[c]));
        out_of_range = MAX(out_of_range, MAX(a.min[c] - b.value[c], b.value[c] - a.max[c]));
        contrast_a = MAX(contrast_a, a.max[c] - a.min[c]);
        contrast_b = MAX(contrast_b, b.max[c] - b.min[c]);
    }
    int contrast = MIN(contrast_a, contrast_b);
    if (delta <= comparison->noise_limit + contrast / CONTRAST_DIVISOR)
        return PIXEL_FILTERED;
    if (out_of_range <= comparison->noise_limit)
        return PIXEL_EDGE;
    return contrast > comparison->noise_limit ? PIXEL_ISOLATED_OUTLIER : PIXEL_UNEXPLAINED;
}

// Returns the row's first unexplained pixel that no allowance covers, or -1.
static int classify_row(Comparison *comparison, int y) {
    const Image *a = comparison->a, *b = comparison->b;
    if (a->bits == b->bits && memcmp(image_row(a, y), image_row(b, y), image_row_size(a)) == 0)
        return -1;
    Cell *cells = comparison->cells + (size_t)(y / CELL_SIZE) * (size_t)comparison->column_count;
    for (int x = 0; x < a->width; x++) {
        int delta[4], max_delta = 0;
        for (int c = 0; c < 4; c++) {
            delta[c] = image_sample(b, x, y, c) - image_sample(a, x, y, c);
            max_delta = MAX(max_delta, abs(delta[c]));
        }
        Cell *cell = &cells[x / CELL_SIZE];
        PixelClass pixel_class =
            max_delta <= comparison->noise_limit ? PIXEL_NOISE : classify_pixel(comparison, x, y);
        comparison->filtered_count += pixel_class == PIXEL_FILTERED;
        if (pixel_class <= PIXEL_FILTERED)
            for (int c = 0; c < 4; c++)
                cell->bias[c] += delta[c];
        cell->edge_count += pixel_class == PIXEL_EDGE;
        cell->isolated_count += pixel_class == PIXEL_ISOLATED_OUTLIER;
        if (pixel_class == PIXEL_UNEXPLAINED && comparison->remaining_outliers-- <= 0)
            return x;
    }
    return -1;
}

static Cell sum_window(const Comparison *comparison, int column, int row) {
    Cell sum = {0};
    for (int v = row; v < MIN(row + 2, comparison->row_count); v++)
        for (int u = column; u < MIN(column + 2, comparison->column_count); u++) {
            const Cell *cell = &comparison->cells[(size_t)v * (size_t)comparison->column_count + u];
            sum.edge_count += cell->edge_count;
            sum.isolated_count += cell->isolated_count;
            for (int c = 0; c < 4; c++)
                sum.bias[c] += cell->bias[c];
        }
    return sum;
}

// Removes `excess` pixels of one class from a window, and charges them to the outlier allowance.
static bool consume_outliers(Comparison *comparison, int column, int row, PixelClass pixel_class,
                             int excess) {
    if (excess <= 0 || excess > comparison->remaining_outliers)
        return excess <= 0;
    comparison->remaining_outliers -= excess;
    // From the last cell backward, as later windows overlap those.
    for (int v = MIN(row + 1, comparison->row_count - 1); v >= row; v--)
        for (int u = MIN(column + 1, comparison->column_count - 1); u >= column; u--) {
            Cell *cell = &comparison->cells[(size_t)v * (size_t)comparison->column_count + u];
            int *count = pixel_class == PIXEL_EDGE ? &cell->edge_count : &cell->isolated_count,
                consumed = MIN(*count, excess);
            *count -= consumed;
            excess -= consumed;
        }
    return true;
}

static const char *check_window(Comparison *comparison, int column, int row) {
    Cell sum = sum_window(comparison, column, row);
    if (!consume_outliers(comparison, column, row, PIXEL_ISOLATED_OUTLIER,
                          sum.isolated_count - MAX_WINDOW_ISOLATED_OUTLIERS))
        return "a detail is missing or added";
    if (!consume_outliers(comparison, column, row, PIXEL_EDGE,
                          sum.edge_count - MAX_WINDOW_EDGE_PIXELS))
        return "an edge has moved";
    int area = MIN(2 * CELL_SIZE, comparison->a->width - column * CELL_SIZE) *
               MIN(2 * CELL_SIZE, comparison->a->height - row * CELL_SIZE);
    for (int c = 0; c < 4; c++)
        if (abs(sum.bias[c]) > area * comparison->bias_limit)
            return "a colour cast";
    return NULL;
}

// Counts the pixels that differ from the one to their left or above them, and stops at `max_count`.
static gint64 count_edge_pixels(const Image *image, int noise_limit, gint64 max_count) {
    gint64 edge_count = 0;
    for (int y = 0; y < image->height && edge_count < max_count; y++)
        for (int x = 0; x < image->width; x++) {
            int gradient = 0;
            for (int c = 0; c < 4; c++) {
                int sample = image_sample(image, x, y, c);
                gradient = MAX(gradient, abs(sample - image_sample(image, MAX(x - 1, 0), y, c)));
                gradient = MAX(gradient, abs(sample - image_sample(image, x, MAX(y - 1, 0), c)));
            }
            edge_count += gradient > noise_limit;
        }
    return edge_count;
}

// A slight blur, or small objects that all move, pass in each window, so the totals have limits
// too.
static const char *check_totals(const Comparison *comparison) {
    gint64 allowance = BASE_PIXEL_ALLOWANCE + (gint64)comparison->remaining_outliers,
           moved_count = 0;
    for (size_t i = 0; i < (size_t)comparison->column_count * (size_t)comparison->row_count; i++)
        moved_count += comparison->cells[i].edge_count + comparison->cells[i].isolated_count;
    gint64 required_for_moved = (moved_count - allowance) * MOVED_DIVISOR;
    gint64 required_for_filtered = (comparison->filtered_count - allowance) * FILTERED_DIVISOR;
    gint64 required_count = MAX(required_for_moved, required_for_filtered);
    gint64 edge_count = count_edge_pixels(comparison->a, comparison->noise_limit, required_count);
    return edge_count >= required_count ? NULL
           : edge_count < required_for_moved
               ? "edges have moved throughout the image"
               : "details are blurred or sharpened throughout the image";
}

// `scale` turns coordinates back into those of the original images.
static char *compare_across_drivers(const Image *a, const Image *b, const ToleranceSpec *spec,
                                    int scale) {
    int noise_limit = MAX(NOISE_LEVELS, (int)spec->levels) * IMAGE_LEVEL;
    int column_count = (a->width + CELL_SIZE - 1) / CELL_SIZE,
        row_count = (a->height + CELL_SIZE - 1) / CELL_SIZE;
    g_autofree Cell *cells = g_new0(Cell, (size_t)column_count * (size_t)row_count);
    int mean = spec->mean ? (int)spec->mean : MAX(MEAN_LEVELS, (noise_limit / IMAGE_LEVEL + 2) / 3);
    Comparison comparison = {.a = a,
                             .b = b,
                             .noise_limit = noise_limit,
                             .bias_limit = mean * IMAGE_LEVEL,
                             .remaining_outliers = (int)MIN(spec->outliers, G_MAXINT),
                             .column_count = column_count,
                             .row_count = row_count,
                             .cells = cells};
    for (int y = 0; y < a->height; y++) {
        int x = classify_row(&comparison, y);
        if (x >= 0)
            return g_strdup_printf("an unexplained pixel away from any edge at (%d, %d)", x * scale,
                                   y * scale);
    }
    for (int row = 0; row < MAX(row_count - 1, 1); row++)
        for (int column = 0; column < MAX(column_count - 1, 1); column++) {
            const char *failure_reason = check_window(&comparison, column, row);
            if (failure_reason)
                return g_strdup_printf("%s near (%d, %d)", failure_reason,
                                       MIN((column + 1) * CELL_SIZE, a->width - 1) * scale,
                                       MIN((row + 1) * CELL_SIZE, a->height - 1) * scale);
        }
    return g_strdup(check_totals(&comparison));
}

static Image *compute_block_means(const Image *image) {
    Image *means = image_new((image->width + DITHER_BLOCK - 1) / DITHER_BLOCK,
                             (image->height + DITHER_BLOCK - 1) / DITHER_BLOCK, 16);
    uint16_t *out = (uint16_t *)(void *)means->data;
    for (int top = 0; top < image->height; top += DITHER_BLOCK)
        for (int left = 0; left < image->width; left += DITHER_BLOCK) {
            int sums[4] = {0}, count = 0;
            for (int y = top; y < MIN(top + DITHER_BLOCK, image->height); y++)
                for (int x = left; x < MIN(left + DITHER_BLOCK, image->width); x++, count++)
                    for (int c = 0; c < 4; c++)
                        sums[c] += image_sample(image, x, y, c);
            for (int c = 0; c < 4; c++)
                *out++ = (uint16_t)(sums[c] / MAX(count, 1));
        }
    return means;
}

Tolerance tolerance_for_relation(FingerprintRelation relation) {
    static const Tolerance tolerances[] = {[FINGERPRINT_SAME] = TOLERANCE_EXACT,
                                           [FINGERPRINT_OTHER_CPU] = TOLERANCE_CPU,
                                           [FINGERPRINT_OTHER_DRIVER] = TOLERANCE_DRIVER};
    return tolerances[relation];
}

char *compare_images(const Image *expected, const Image *actual, Tolerance tolerance,
                     const ToleranceSpec *spec) {
    static const ToleranceSpec default_spec;
    spec = spec ? spec : &default_spec;
    if (tolerance == TOLERANCE_DRIVER && spec->dither) {
        g_autoptr(Image) a = compute_block_means(expected);
        g_autoptr(Image) b = compute_block_means(actual);
        return compare_across_drivers(a, b, spec, DITHER_BLOCK);
    }
    if (tolerance == TOLERANCE_DRIVER)
        return compare_across_drivers(expected, actual, spec, 1);
    int max_levels = tolerance == TOLERANCE_CPU ? CPU_LEVELS : 0;
    if (difference_measure(expected, actual).max_delta <= max_levels * IMAGE_LEVEL)
        return NULL;
    return max_levels ? g_strdup_printf("another CPU explains only %d levels", max_levels)
                      : g_strdup("the comparison is exact");
}
