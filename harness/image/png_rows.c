#include "image/png_rows.h"

#include <string.h>

#include "image/bytes16.h"

// A pixel's bytes, each widened to 16 bits, so that all its channels are predicted at once.
typedef int16_t Lanes __attribute__((vector_size(16)));
typedef uint8_t Bytes8 __attribute__((vector_size(8), aligned(1), may_alias));

#define INLINE static inline __attribute__((always_inline))

INLINE Lanes load_pixel(const uint8_t *bytes) {
    return __builtin_convertvector(*(const Bytes8 *)bytes, Lanes);
}

INLINE Lanes select_lanes(Lanes mask, Lanes if_true, Lanes if_false) {
    return if_false ^ (mask & (if_true ^ if_false));
}

// Paeth's choice of the nearest to a + b - c, as two comparisons with a threshold. With a and b in
// order: the larger is nearest when 3c - a - b is at most the smaller, and the reverse; else c.
INLINE Lanes paeth(Lanes a, Lanes b, Lanes c) {
    Lanes threshold = c + c + c - b - a, low = select_lanes(a < b, a, b), high = a ^ b ^ low;
    return select_lanes(threshold > low, select_lanes(high > threshold, c, low), high);
}

// Inlined with constant `filter` and `pixel_size`. Lanes beyond the pixel are never stored.
INLINE void predict_row(int filter, uint8_t *row, const uint8_t *above, size_t size,
                        size_t pixel_size) {
    Lanes left = {0}, upper_left = {0};
    for (size_t i = 0; i < size; i += pixel_size) {
        Lanes up = load_pixel(above + i);
        Lanes prediction = filter == ROW_FILTER_SUB       ? left
                           : filter == ROW_FILTER_AVERAGE ? (left + up) >> 1
                                                          : paeth(left, up, upper_left);
        left = (load_pixel(row + i) + prediction) & 255;
        upper_left = up;
        Bytes8 bytes = __builtin_convertvector(left, Bytes8);
        memcpy(row + i, &bytes, pixel_size);
    }
}

INLINE void predict(int filter, uint8_t *row, const uint8_t *above, size_t size,
                    size_t pixel_size) {
    if (pixel_size == 4)
        predict_row(filter, row, above, size, 4);
    else if (pixel_size == 3)
        predict_row(filter, row, above, size, 3);
    else
        predict_row(filter, row, above, size, pixel_size);
}

bool png_unfilter(int filter, uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size) {
    size_t i = 0;
    switch (filter) {
    case ROW_FILTER_UP:
        for (; i + sizeof(Bytes16) <= size; i += sizeof(Bytes16))
            *(Bytes16 *)(row + i) += *(const Bytes16 *)(above + i);
        for (; i < size; i++)
            row[i] += above[i];
        return true;
    case ROW_FILTER_SUB:
        predict(ROW_FILTER_SUB, row, above, size, pixel_size);
        return true;
    case ROW_FILTER_AVERAGE:
        predict(ROW_FILTER_AVERAGE, row, above, size, pixel_size);
        return true;
    case ROW_FILTER_PAETH:
        predict(ROW_FILTER_PAETH, row, above, size, pixel_size);
        return true;
    default:
        return filter == ROW_FILTER_NONE;
    }
}

static int read_sample(const uint8_t *row, size_t index, int depth) {
    if (depth == 16)
        return row[2 * index] << 8 | row[2 * index + 1];
    size_t bit = index * (size_t)depth;
    return row[bit / 8] >> (8 - depth - (int)(bit % 8)) & ((1 << depth) - 1);
}

static void expand_pixel(const PngFormat *format, const uint8_t *row, size_t first, uint8_t *out) {
    int depth = format->depth, max_value = (1 << depth) - 1, rgba[4];
    bool matches_key = format->has_key;
    for (int c = 0; c < 3; c++) {
        size_t channel = format->channels > 2 ? (size_t)c : 0;
        rgba[c] = read_sample(row, first + channel, depth);
        matches_key &= rgba[c] == format->key[channel];
    }
    rgba[3] = format->channels % 2 == 0
                  ? read_sample(row, first + (size_t)format->channels - 1, depth)
              : matches_key ? 0
                            : max_value;
    for (int c = 0, scale = depth == 16 ? 1 : 255 / max_value; c < 4; c++)
        if (depth == 16)
            ((uint16_t *)(void *)out)[c] = (uint16_t)rgba[c];
        else
            out[c] = (uint8_t)(rgba[c] * scale);
}

bool png_expand(const PngFormat *format, const uint8_t *row, int count, uint8_t *out, int step) {
    size_t advance = (size_t)step * (format->depth == 16 ? 8 : 4), end = (size_t)count;
    if (format->color_type == PNG_RGBA && format->depth == 8 && step == 1) {
        memcpy(out, row, end * 4);
    } else if (format->color_type == PNG_RGB && format->depth == 8 && !format->has_key) {
        for (size_t x = 0; x < end; x++, out += advance) {
            uint32_t pixel = 0;
            memcpy(&pixel, row + 3 * x, 4);
            pixel |= GUINT32_TO_BE(0xff);
            memcpy(out, &pixel, 4);
        }
    } else if (format->color_type == PNG_PALETTE) {
        for (size_t x = 0; x < end; x++, out += advance) {
            int index = read_sample(row, x, format->depth);
            if (index >= format->palette_size)
                return false;
            memcpy(out, format->palette[index], 4);
        }
    } else {
        for (size_t x = 0; x < end; x++, out += advance)
            expand_pixel(format, row, x * (size_t)format->channels, out);
    }
    return true;
}
