// Properties of the cross-driver comparison, on seeded scenes of shaded discs at 8 and 16 bits.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "image/thumbnail.h"
#include "image/tolerance.h"

#define SPEC(...) (&(const ToleranceSpec){__VA_ARGS__})

enum { SEED_COUNT = 60, DISC_COUNT = 7 };

// How a driver's image differs from the scene.
typedef struct {
    double shift_x, shift_y; // in pixels
    double noise, bias;      // in levels
    int bias_channel;
} Perturbation;

static void set_sample(Image *image, int x, int y, int channel, double level) {
    size_t index = ((size_t)y * (size_t)image->width + (size_t)x) * 4 + (size_t)channel;
    level = CLAMP(level, 0, 255);
    if (image->bits == 8)
        image->data[index] = (uint8_t)lrint(level);
    else
        ((uint16_t *)(void *)image->data)[index] = (uint16_t)lrint(level * IMAGE_LEVEL);
}

// Colours stay between 30 and 180, so that an object of 240 stands out and a bias is not clamped.
static Image *render_scene(guint32 seed, Perturbation perturbation) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int width = g_rand_int_range(random, 60, 130), height = g_rand_int_range(random, 50, 100);
    Image *image = image_new(width, height, seed % 2 ? 16 : 8);
    double discs[DISC_COUNT][6];
    for (int i = 0; i < DISC_COUNT; i++) {
        discs[i][0] = g_rand_double_range(random, 0, width);
        discs[i][1] = g_rand_double_range(random, 0, height);
        discs[i][2] = g_rand_double_range(random, 6, 20);
        for (int c = 0; c < 3; c++)
            discs[i][3 + c] = g_rand_double_range(random, 90, 160);
    }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double u = x + perturbation.shift_x, v = y + perturbation.shift_y;
            double colour[4] = {32 + u / 8, 32 + v / 8, 40, 200};
            for (int i = 0; i < DISC_COUNT; i++) {
                double distance = hypot(u - discs[i][0], v - discs[i][1]);
                for (int c = 0; c < 3 && distance < discs[i][2]; c++)
                    colour[c] = discs[i][3 + c] + 20 - distance;
            }
            colour[perturbation.bias_channel] += perturbation.bias;
            for (int c = 0; c < 4; c++)
                set_sample(image, x, y, c,
                           colour[c] + perturbation.noise * g_rand_double_range(random, -1, 1));
        }
    return image;
}

static void fill_rectangle(Image *image, int left, int top, int width, int height, double level) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            for (int c = 0; c < 3; c++)
                set_sample(image, x, y, c, level);
}

// The comparison is symmetric, so both orders must give the same verdict.
static bool images_match(const Image *a, const Image *b, const ToleranceSpec *spec) {
    g_autofree char *forward = compare_images(a, b, TOLERANCE_DRIVER, spec);
    g_autofree char *backward = compare_images(b, a, TOLERANCE_DRIVER, spec);
    assert_int_equal(!forward, !backward);
    return !forward;
}

static bool matches_scene(guint32 seed, Perturbation perturbation, const ToleranceSpec *spec) {
    g_autoptr(Image) scene = render_scene(seed, (Perturbation){0});
    g_autoptr(Image) perturbed = render_scene(seed, perturbation);
    return images_match(scene, perturbed, spec);
}

static void accepts_noise_and_scattered_edge_pixels(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        assert_true(matches_scene(seed, (Perturbation){.noise = 3, .bias = 1}, NULL));
        // GL promises 4 bits below the pixel, so a vertex is 1/64 of one aside on average.
        assert_true(matches_scene(seed, (Perturbation){1 / 64.0, -1 / 64.0, .noise = 2}, NULL));
    }
}

static void rejects_a_shifted_image(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        assert_false(matches_scene(seed, (Perturbation){.shift_x = 1}, NULL));
        assert_false(matches_scene(seed, (Perturbation){.shift_y = -1}, NULL));
    }
}

static void rejects_shifted_points(void **state) {
    (void)state;
    g_autoptr(Image) a = image_new(128, 128, 8);
    g_autoptr(Image) b = image_new(128, 128, 8);
    for (int i = 0; i < 128 * 128 * 4; i++)
        a->data[i] = b->data[i] = 0;
    for (int i = 0; i < 36; i++) {
        fill_rectangle(a, 5 + i % 6 * 20, 5 + i / 6 * 20, 1, 1, 255);
        fill_rectangle(b, 6 + i % 6 * 20, 5 + i / 6 * 20, 1, 1, 255);
    }
    assert_false(images_match(a, b, NULL));
}

// Soft stripes, of which the first `rows` have `loss` levels less contrast.
static Image *render_stripes(int rows, double loss) {
    Image *image = image_new(96, 96, 8);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int c = 0; c < 4; c++)
                set_sample(image, x, y, c, 128 + (y < rows ? 100 - loss : 100) * sin(x * G_PI / 2));
    return image;
}

static void accepts_approximate_filtering_and_rejects_a_blur(void **state) {
    (void)state;
    g_autoptr(Image) exact = render_stripes(0, 0);
    g_autoptr(Image) slightly_blurred = render_stripes(96, 5);
    g_autoptr(Image) partly_blurred = render_stripes(8, 15);
    g_autoptr(Image) blurred = render_stripes(96, 15);
    assert_true(images_match(exact, slightly_blurred, NULL));
    assert_true(images_match(exact, partly_blurred, NULL));
    assert_false(images_match(exact, blurred, NULL));
}

static void rejects_a_bias_in_any_channel(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < SEED_COUNT; seed++)
        assert_false(matches_scene(
            seed, (Perturbation){.bias = seed % 3 ? 4 : -4, .bias_channel = (int)seed / 2 % 4},
            NULL));
}

static void rejects_a_small_object_or_thin_line_anywhere(void **state) {
    (void)state;
    static const int sizes[][2] = {{2, 2}, {3, 3}, {1, 12}, {12, 1}};
    for (guint32 seed = 0; seed < SEED_COUNT * G_N_ELEMENTS(sizes); seed++) {
        const int *size = sizes[seed / 2 % G_N_ELEMENTS(sizes)];
        g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
        g_autoptr(Image) with_object = render_scene(seed, (Perturbation){0});
        g_autoptr(Image) without_object = render_scene(seed, (Perturbation){.noise = 2});
        fill_rectangle(with_object, g_rand_int_range(random, 0, with_object->width - size[0] + 1),
                       g_rand_int_range(random, 0, with_object->height - size[1] + 1), size[0],
                       size[1], 240);
        assert_false(images_match(with_object, without_object, NULL));
    }
}

static void spec_widens_only_the_limits_that_it_sets(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        assert_false(matches_scene(seed, (Perturbation){.noise = 12}, NULL));
        assert_true(matches_scene(seed, (Perturbation){.noise = 12}, SPEC(.levels = 13)));
        assert_false(matches_scene(seed, (Perturbation){.bias = 10}, SPEC(.levels = 13)));
        assert_true(
            matches_scene(seed, (Perturbation){.bias = 10}, SPEC(.levels = 13, .mean = 11)));
        g_autoptr(Image) scene = render_scene(seed, (Perturbation){0});
        g_autoptr(Image) marked = render_scene(seed, (Perturbation){0});
        fill_rectangle(marked, 20, 20, 3, 3, 240);
        assert_true(images_match(scene, marked, SPEC(.outliers = 9)));
        fill_rectangle(marked, 20, 20, 5, 5, 240);
        assert_false(images_match(scene, marked, SPEC(.outliers = 9)));
    }
}

// A ramp of coverage at 4 samples, dithered by a 2 by 2 pattern that `rotation` rotates.
static Image *render_dithered_ramp(int rotation, double gain) {
    Image *image = image_new(128, 32, 8);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double threshold = ((x % 2 + y % 2 * 2 + rotation) % 4 + 0.5) / 4;
            for (int c = 0; c < 4; c++)
                set_sample(image, x, y, c, floor(gain * x / 32 + threshold) * 255 / 4);
        }
    return image;
}

static void dither_compares_local_means(void **state) {
    (void)state;
    g_autoptr(Image) ramp = render_dithered_ramp(0, 1);
    g_autoptr(Image) rotated = render_dithered_ramp(2, 1);
    g_autoptr(Image) thinner = render_dithered_ramp(2, 0.6);
    assert_false(images_match(ramp, rotated, NULL));
    assert_true(images_match(ramp, rotated, SPEC(.dither = true)));
    assert_false(images_match(ramp, thinner, SPEC(.dither = true)));
}

static void spec_never_widens_the_exact_comparison(void **state) {
    (void)state;
    g_autoptr(Image) scene = render_scene(0, (Perturbation){0});
    g_autoptr(Image) perturbed = render_scene(0, (Perturbation){.bias = 1});
    const ToleranceSpec *spec = SPEC(.levels = 64, .outliers = 100000, .dither = true);
    g_autofree char *exact = compare_images(scene, perturbed, TOLERANCE_EXACT, spec);
    assert_non_null(exact);
    assert_null(compare_images(scene, perturbed, TOLERANCE_CPU, NULL));
}

static void compares_images_smaller_than_a_window(void **state) {
    (void)state;
    for (int side = 1; side < 20; side++) {
        g_autoptr(Image) a = image_new(side, 21 - side, 8);
        g_autoptr(Image) b = image_new(side, 21 - side, 8);
        for (int i = 0; i < a->width * a->height * 4; i++)
            a->data[i] = b->data[i] = 100;
        assert_true(images_match(a, b, NULL));
        fill_rectangle(b, 0, 0, b->width, b->height, 104);
        assert_false(images_match(a, b, NULL));
    }
}

static void thumbnails_ignore_noise_and_detect_a_bias(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < SEED_COUNT; seed++) {
        g_autoptr(Image) scene = render_scene(seed, (Perturbation){0});
        g_autoptr(Image) noisy = render_scene(seed, (Perturbation){.noise = 3});
        g_autoptr(Image) tinted = render_scene(seed, (Perturbation){.bias = 5});
        g_autofree char *a = thumbnail_encode(scene), *b = thumbnail_encode(noisy),
                        *c = thumbnail_encode(tinted);
        assert_false(thumbnail_differs(a, b));
        assert_true(thumbnail_differs(a, c));
        assert_false(thumbnail_differs(a, ""));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_noise_and_scattered_edge_pixels),
        cmocka_unit_test(rejects_a_shifted_image),
        cmocka_unit_test(rejects_shifted_points),
        cmocka_unit_test(accepts_approximate_filtering_and_rejects_a_blur),
        cmocka_unit_test(rejects_a_bias_in_any_channel),
        cmocka_unit_test(rejects_a_small_object_or_thin_line_anywhere),
        cmocka_unit_test(spec_widens_only_the_limits_that_it_sets),
        cmocka_unit_test(dither_compares_local_means),
        cmocka_unit_test(spec_never_widens_the_exact_comparison),
        cmocka_unit_test(compares_images_smaller_than_a_window),
        cmocka_unit_test(thumbnails_ignore_noise_and_detect_a_bias),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
