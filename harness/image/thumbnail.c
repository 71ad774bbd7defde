#include "image/thumbnail.h"

#include <stdlib.h>

enum {
    COLUMN_COUNT = 8,
    ROW_COUNT = 6,
    THUMBNAIL_SIZE = COLUMN_COUNT * ROW_COUNT * 4,
    DRIVER_LEVELS = 2
};

// A row's sum fits 32 bits, so the channels of a pixel are added at once.
static void accumulate_span(const Image *image, int left, int right, int y, gint64 *sums) {
    const uint8_t *bytes = image_row(image, y);
    const uint16_t *words = (const void *)bytes;
    uint32_t span_sums[4] = {0};
    for (int x = left; image->bits == 8 && x < right; x++)
        for (int c = 0; c < 4; c++)
            span_sums[c] += bytes[x * 4 + c] * IMAGE_LEVEL;
    for (int x = left; image->bits == 16 && x < right; x++)
        for (int c = 0; c < 4; c++)
            span_sums[c] += words[x * 4 + c];
    for (int c = 0; c < 4; c++)
        sums[c] += span_sums[c];
}

char *thumbnail_encode(const Image *image) {
    uint8_t means[THUMBNAIL_SIZE];
    for (int cell = 0; cell < COLUMN_COUNT * ROW_COUNT; cell++) {
        int column = cell % COLUMN_COUNT, row = cell / COLUMN_COUNT;
        int left = column * image->width / COLUMN_COUNT, top = row * image->height / ROW_COUNT;
        int right = MAX((column + 1) * image->width / COLUMN_COUNT, left + 1);
        int bottom = MAX((row + 1) * image->height / ROW_COUNT, top + 1);
        gint64 sums[4] = {0}, divisor = (gint64)(right - left) * (bottom - top) * IMAGE_LEVEL;
        for (int y = top; y < bottom; y++)
            accumulate_span(image, left, right, y, sums);
        for (int c = 0; c < 4; c++)
            means[cell * 4 + c] = (uint8_t)((sums[c] + divisor / 2) / divisor);
    }
    return g_base64_encode(means, THUMBNAIL_SIZE);
}

bool thumbnail_differs(const char *a, const char *b) {
    gsize size_a = 0, size_b = 0;
    g_autofree guchar *means_a = g_base64_decode(a, &size_a);
    g_autofree guchar *means_b = g_base64_decode(b, &size_b);
    for (int i = 0; size_a == THUMBNAIL_SIZE && size_b == THUMBNAIL_SIZE && i < THUMBNAIL_SIZE; i++)
        if (abs(means_a[i] - means_b[i]) > DRIVER_LEVELS)
            return true;
    return false;
}
