// Seeded properties of the PNG code and of differences.
#include <stdlib.h>
#include <string.h>

#include "image/difference.h"
#include "image/png_file.h"
#include "image/png_rows.h"
#include "image/png_wave.h"
#include "tests/unit/unit.h"

// Smooth in some rows and noisy in others, so that libpng chooses every filter.
static Image *create_random_image(GRand *random, int max_side) {
    Image *image =
        image_new(g_rand_int_range(random, 1, max_side), g_rand_int_range(random, 1, max_side),
                  g_rand_boolean(random) ? 8 : 16);
    for (int y = 0; y < image->height; y++) {
        int noise = 1 << g_rand_int_range(random, 0, 9), slope = g_rand_int_range(random, 0, 3);
        for (size_t i = 0; i < image_row_size(image); i++)
            image_row(image, y)[i] =
                (uint8_t)((int)i * slope + y + g_rand_int_range(random, 0, noise));
    }
    return image;
}

static void both_encodings_round_trip(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 120; i++) {
        g_autoptr(Image) image = create_random_image(random, i < 8 ? 700 : 40);
        g_autoptr(GBytes) png = png_encode(image, i % 2 ? PNG_FAST : PNG_SMALL);
        g_autoptr(Image) decoded =
            png_decode(g_bytes_get_data(png, NULL), g_bytes_get_size(png), "test", NULL);
        assert_non_null(decoded);
        assert_string_equal(image_digest(decoded).hex, image_digest(image).hex);
    }
}

static void paeth_matches_the_specification_for_every_input(void **state) {
    (void)state;
    int mismatch_count = 0;
    for (int a = 0; a < 256; a++)
        for (int b = 0; b < 256; b++)
            for (int first = 0; first < 256; first += 8) {
                // Two pixels of eight bytes. With nothing to its left, the first adds the one
                // above.
                uint8_t row[16 + PNG_ROW_PADDING] = {0}, above[16 + PNG_ROW_PADDING] = {0};
                for (int i = 0; i < 8; i++) {
                    above[i] = (uint8_t)(first + i);
                    above[8 + i] = (uint8_t)b;
                    row[i] = (uint8_t)(a - above[i]);
                }
                png_unfilter(4, row, above, 16, 8);
                for (int c = first; c < first + 8; c++) {
                    int p = a + b - c, pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
                    mismatch_count += row[8 + c - first] != (pa <= pb && pa <= pc ? a
                                                             : pb <= pc           ? b
                                                                                  : c);
                }
            }
    assert_int_equal(mismatch_count, 0);
}

static void wave_unfiltering_equals_serial_unfiltering(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int wave_count = 0;
    for (int iteration = 0; iteration < 3000; iteration++) {
        size_t pixel = 3 + (size_t)iteration % 2,
               size = pixel * (size_t)g_rand_int_range(random, 1, 60);
        size_t stride = size + 1, total = stride * (PNG_WAVE_ROWS + 1) + PNG_ROW_PADDING;
        g_autofree uint8_t *wave_rows = g_malloc(total);
        for (size_t i = 0; i < total; i++) // narrow ranges make ties
            wave_rows[i] = (uint8_t)g_rand_int_range(random, 0, 2 << iteration % 8);
        for (size_t y = 1; y <= PNG_WAVE_ROWS; y++)
            wave_rows[y * stride] =
                (uint8_t)(g_rand_double(random) < 0.7 ? ROW_FILTER_PAETH
                                                      : g_rand_int_range(random, 0, 6));
        g_autofree uint8_t *serial_rows = g_memdup2(wave_rows, total);
        bool is_unfiltered = png_unfilter_wave(wave_rows + stride, wave_rows + 1, size, pixel);
        for (uint8_t *row = serial_rows + stride + 1;
             is_unfiltered && row < serial_rows + total - PNG_ROW_PADDING; row += stride)
            assert_true(png_unfilter(row[-1], row, row - stride, size, pixel));
        assert_memory_equal(wave_rows, serial_rows, total);
        wave_count += is_unfiltered;
    }
    assert_in_range(wave_count, 500, 2500);
}

static void differences_equal_a_scalar_count(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 300; i++) {
        g_autoptr(Image) a = create_random_image(random, 30);
        g_autoptr(Image) b = image_new(a->width, a->height, a->bits);
        size_t size = image_row_size(a) * (size_t)a->height;
        memcpy(b->data, a->data, size);
        for (int changes = i % 9; changes > 0; changes--)
            b->data[g_rand_int_range(random, 0, (int)size)] = (uint8_t)g_rand_int(random);
        int threshold = i % 3 * 40 * IMAGE_LEVEL;
        Difference expected = {.left = a->width, .top = a->height},
                   actual = difference_measure_above(a, b, threshold);
        for (int y = 0; y < a->height; y++)
            for (int x = 0; x < a->width; x++)
                if (difference_measure_pixel(a, b, x, y) > threshold)
                    expected =
                        (Difference){expected.pixel_count + 1,
                                     MAX(expected.max_delta, difference_measure_pixel(a, b, x, y)),
                                     MIN(expected.left, x),
                                     MIN(expected.top, y),
                                     MAX(expected.right, x),
                                     y};
        assert_int_equal(actual.pixel_count, expected.pixel_count);
        assert_int_equal(actual.max_delta, expected.max_delta);
        assert_true(actual.left == expected.left && actual.top == expected.top &&
                    actual.right == expected.right && actual.bottom == expected.bottom);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_encodings_round_trip),
        cmocka_unit_test(paeth_matches_the_specification_for_every_input),
        cmocka_unit_test(wave_unfiltering_equals_serial_unfiltering),
        cmocka_unit_test(differences_equal_a_scalar_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
