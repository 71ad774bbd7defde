#include "image/difference.h"

#include <stdlib.h>
#include <string.h>

#include "image/bytes16.h"
#include "image/png_file.h"

int difference_measure_pixel(const Image *a, const Image *b, int x, int y) {
    int max_delta = 0;
    for (int c = 0; c < 4; c++)
        max_delta = MAX(max_delta, abs(image_sample(a, x, y, c) - image_sample(b, x, y, c)));
    return max_delta;
}

typedef int32_t Ints4 __attribute__((vector_size(16), aligned(1), may_alias));

// difference_measure_pixel() for four 8-bit pixels.
static Pixels4 measure_four_pixels(const uint8_t *a, const uint8_t *b) {
    Bytes16 p = *(const Bytes16 *)a, q = *(const Bytes16 *)b;
    Bytes16 deltas = bytes_max(p, q) - bytes_min(p, q);
    deltas = bytes_max(deltas, (Bytes16)((Pixels4)deltas >> 16));
    Pixels4 levels = (Pixels4)bytes_max(deltas, (Bytes16)((Pixels4)deltas >> 8)) & 255;
    return levels | levels << 8;
}

// difference_measure_pixel() for a whole row. False, with `deltas` unchanged, if the rows are the
// same bytes.
static bool measure_row(const Image *a, const Image *b, int y, uint32_t *deltas) {
    const uint8_t *p = image_row(a, y), *q = image_row(b, y);
    if (a->bits == b->bits && memcmp(p, q, image_row_size(a)) == 0)
        return false;
    int x = 0;
    for (int end = a->bits == 8 && b->bits == 8 ? a->width - 3 : 0; x < end; x += 4)
        *(Pixels4 *)(deltas + x) = measure_four_pixels(p + 4 * x, q + 4 * x);
    for (; x < a->width; x++)
        deltas[x] = (uint32_t)difference_measure_pixel(a, b, x, y);
    return true;
}

Difference difference_measure_above(const Image *a, const Image *b, int threshold) {
    Difference difference = {.left = a->width, .top = a->height};
    g_autofree uint32_t *deltas = g_new0(uint32_t, a->width + 3);
    for (int y = 0; y < a->height; y++) {
        if (!measure_row(a, b, y, deltas))
            continue;
        Ints4 counts = {0}, maxima = {0};
        for (int x = 0; x < a->width; x += 4) {
            Ints4 lanes = *(const Ints4 *)(deltas + x);
            counts -= lanes > threshold;
            maxima ^= (lanes > maxima) & (lanes ^ maxima);
        }
        int count = counts[0] + counts[1] + counts[2] + counts[3], first = 0, last = a->width - 1;
        int max_delta = MAX(MAX(maxima[0], maxima[1]), MAX(maxima[2], maxima[3]));
        if (count == 0)
            continue;
        while ((int)deltas[first] <= threshold)
            first++;
        while ((int)deltas[last] <= threshold)
            last--;
        difference =
            (Difference){difference.pixel_count + count, MAX(difference.max_delta, max_delta),
                         MIN(difference.left, first),    MIN(difference.top, y),
                         MAX(difference.right, last),    y};
    }
    return difference;
}

Difference difference_measure(const Image *a, const Image *b) {
    return difference_measure_above(a, b, 0);
}

ImageDifference *difference_to_record(const Difference *difference) {
    ImageDifference *record = g_new0(ImageDifference, 1);
    record->pixel_count = (double)difference->pixel_count;
    record->max_levels = (double)difference->max_delta / IMAGE_LEVEL;
    if (difference->pixel_count > 0)
        record->box =
            (PixelBox){difference->left, difference->top, difference->right - difference->left + 1,
                       difference->bottom - difference->top + 1};
    return record;
}

char *difference_format(const Difference *d) {
    return g_strdup_printf(
        "%" G_GINT64_FORMAT " %s, by up to %.3g of 255, within %dx%d at (%d, %d)", d->pixel_count,
        d->pixel_count == 1 ? "pixel differs" : "pixels differ", (double)d->max_delta / IMAGE_LEVEL,
        d->right - d->left + 1, d->bottom - d->top + 1, d->left, d->top);
}

// With so few colours a pixel takes one byte, which keeps the file small and quick to write.
enum { GREY_COUNT = 16, HIGHLIGHT_COUNT = 33 };

typedef struct {
    const Image *expected, *actual;
    uint32_t *deltas; // a buffer of one row
} DiffRows;

static void fill_diff_row(const void *data, int y, uint8_t *out) {
    const DiffRows *rows = data;
    const Image *expected = rows->expected;
    uint32_t *deltas = rows->deltas;
    size_t width = (size_t)expected->width, step = (size_t)expected->bits / 2,
           green = expected->bits == 8 ? 1 : 2 + (G_BYTE_ORDER == G_LITTLE_ENDIAN);
    const uint8_t *background = image_row(expected, y) + green;
    for (size_t x = 0; x < width; x++)
        out[x] = background[x * step] / (256 / GREY_COUNT);
    for (size_t x = measure_row(expected, rows->actual, y, deltas) ? 0 : width; x < width; x++)
        if (deltas[x])
            out[x] = (uint8_t)(GREY_COUNT + MIN(deltas[x] >> 8, HIGHLIGHT_COUNT - 1));
}

GBytes *difference_encode_png(const Image *expected, const Image *actual) {
    PngPalette palette = {.size = GREY_COUNT + HIGHLIGHT_COUNT};
    for (int i = 0; i < GREY_COUNT; i++)
        memset(palette.colors[i], 5 * i, 3);
    for (int i = 0; i < HIGHLIGHT_COUNT; i++)
        memcpy(palette.colors[GREY_COUNT + i], (uint8_t[]){255, (uint8_t)(224 - 7 * i), 0}, 3);
    g_autofree uint32_t *deltas = g_new0(uint32_t, expected->width);
    DiffRows rows = {expected, actual, deltas};
    return png_encode_indexed((PngRows){expected->width, expected->height, fill_diff_row, &rows},
                              &palette);
}
