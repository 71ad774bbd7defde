#include "image/png_wave.h"

#include <string.h>

#include "image/bytes16.h"
#include "image/png_rows.h"

enum { LANES = 4, VECTORS = 2 };

#define INLINE static inline __attribute__((always_inline))

// Each lane is a row, and holds one pixel. One front has the even rows, and the other the odd.
typedef struct {
    Pixels4 left, upper_left;
    Pixels4 uses_left, uses_up; // with either masked out, Paeth's filter is Up, Sub or None
} Front;

INLINE Bytes16 select_lanes(Bytes16 mask, Bytes16 if_true, Bytes16 if_false) {
    return (mask & if_true) | (~mask & if_false);
}

// The larger of a and b is nearest to a + b - c when c is at least twice as far below it as above
// the smaller, and the reverse; else c is.
INLINE Bytes16 paeth(Bytes16 a, Bytes16 b, Bytes16 c) {
    Bytes16 high = bytes_max(a, b), low = bytes_min(a, b);
    Bytes16 below = bytes_max(high, c) - c, over = c - bytes_min(low, c);
    Bytes16 min_distance = bytes_min(below, over), gap = bytes_max(below, over) - min_distance;
    Bytes16 far_end = select_lanes((Bytes16)(min_distance == over), high, low);
    return select_lanes((Bytes16)(bytes_min(min_distance, gap) == min_distance), far_end, c);
}

INLINE uint32_t load_pixel(const uint8_t *row, ptrdiff_t offset, size_t size, bool near_end) {
    uint32_t pixel = 0;
    if (!near_end || (size_t)offset < size)
        memcpy(&pixel, row + offset, sizeof pixel);
    return pixel;
}

// The first row's pixel is `offset` bytes in. `near_end` says that some rows may have none here.
INLINE void advance_fronts(Front *fronts, uint8_t *rows, const uint8_t *above, ptrdiff_t offset,
                           size_t size, size_t pixel_size, bool near_end) {
    Pixels4 odd = fronts[1].left;
    const Pixels4 ups[VECTORS] = {
        {load_pixel(above, offset, size, near_end), odd[0], odd[1], odd[2]}, fronts[0].left};
#pragma GCC unroll 2
    for (size_t v = 0; v < VECTORS; v++) {
        Front *front = &fronts[v];
        uint8_t *row[LANES];
        ptrdiff_t offsets[LANES];
        uint32_t stored[LANES];
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++) {
            row[i] = rows + (i * VECTORS + v) * (size + 1) + 1;
            offsets[i] = offset - (ptrdiff_t)((i * VECTORS + v) * pixel_size);
            stored[i] = load_pixel(row[i], offsets[i], size, near_end);
        }
        Pixels4 up = ups[v] & front->uses_up;
        Bytes16 prediction = paeth((Bytes16)(front->left & front->uses_left), (Bytes16)up,
                                   (Bytes16)(front->upper_left & front->uses_left));
        front->left =
            (Pixels4)((Bytes16)(Pixels4){stored[0], stored[1], stored[2], stored[3]} + prediction);
        front->upper_left = up;
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++)
            if (!near_end || (size_t)offsets[i] < size)
                memcpy(row[i] + offsets[i], &(uint32_t){front->left[i]}, pixel_size);
    }
}

// Inlined with a constant `pixel_size`.
INLINE void unfilter_rows(Front *fronts, uint8_t *rows, const uint8_t *above, size_t size,
                          size_t pixel_size) {
    size_t skew = (PNG_WAVE_ROWS - 1) * pixel_size, offset = 0;
    for (; offset < skew; offset += pixel_size)
        advance_fronts(fronts, rows, above, (ptrdiff_t)offset, size, pixel_size, true);
    for (; offset < size; offset += pixel_size)
        advance_fronts(fronts, rows, above, (ptrdiff_t)offset, size, pixel_size, false);
    for (; offset < size + skew; offset += pixel_size)
        advance_fronts(fronts, rows, above, (ptrdiff_t)offset, size, pixel_size, true);
}

bool png_unfilter_wave(uint8_t *rows, const uint8_t *above, size_t size, size_t pixel_size) {
    if (rows[0] != ROW_FILTER_PAETH || (pixel_size != 3 && pixel_size != 4))
        return false;
    Front fronts[VECTORS] = {0};
    int paeth_row_count = 0;
    for (size_t i = 0; i < PNG_WAVE_ROWS; i++) {
        int filter = rows[i * (size + 1)];
        if (filter == ROW_FILTER_AVERAGE || filter > ROW_FILTER_PAETH)
            return false;
        bool is_paeth = filter == ROW_FILTER_PAETH;
        fronts[i % VECTORS].uses_left[i / VECTORS] = is_paeth || filter == ROW_FILTER_SUB ? ~0u : 0;
        fronts[i % VECTORS].uses_up[i / VECTORS] = is_paeth || filter == ROW_FILTER_UP ? ~0u : 0;
        paeth_row_count += is_paeth;
    }
    if (paeth_row_count < 2)
        return false;
    if (pixel_size == 3)
        unfilter_rows(fronts, rows, above, size, 3);
    else
        unfilter_rows(fronts, rows, above, size, 4);
    return true;
}
