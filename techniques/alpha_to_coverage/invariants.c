// GL fixes only the two ends of alpha-to-coverage, and asks for proportion between them. So these
// look at means over areas, never at the pattern.
#include "foliage.h"

// The ramp's alpha is 0 in the first two bands and 1 in the last two.
enum { BANDS = 20, BLOCK = 8 };

static float band_alpha(int band) {
    return glm_clamp_zo((band - 1.5f) / (BANDS - 4));
}

static vec4s mean(const GaImage *image, int left, int bottom, int width, int height) {
    vec4s sum = GLMS_VEC4_ZERO;
    for (int y = bottom; y < bottom + height; y++)
        for (int x = left; x < left + width; x++)
            sum = glms_vec4_add(sum, ga_pixel(image, x, y));
    return glms_vec4_divs(sum, width * height);
}

// The ramp is white on black, so its brightness is its coverage.
static float band_coverage(Ga *ga, int band) {
    const GaImage *ramp = ga_picture(ga_variant(ga, "scene=ramp contrast=1 width=320 height=240"));
    return mean(ramp, band * ramp->width / BANDS, 0, ramp->width / BANDS, ramp->height).x;
}

static void ends_exact(Ga *ga) {
    ga_expect_at_most(ga, "coverage at alpha 0", band_coverage(ga, 0), 0);
    ga_expect_at_least(ga, "coverage at alpha 1", band_coverage(ga, BANDS - 1), 1);
}

static void follows_alpha(Ga *ga) {
    float error = 0, fall = 0, before = 0;
    for (int band = 0; band < BANDS; band++) {
        float coverage = band_coverage(ga, band), alpha = band_alpha(band);
        float ideal = ga_param_is(ga, "method", "test") ? alpha > 0.5f : alpha;
        error = fmaxf(error, fabsf(coverage - ideal));
        fall = fmaxf(fall, before - coverage);
        before = coverage;
    }
    // Without dithering, coverage moves a whole sample at a time, and may round either way.
    ga_expect_at_most(ga, "largest distance of coverage from its ideal", error,
                      ga_param_is(ga, "method", "coverage") ? 1.0 / SAMPLES : 1.0 / 255);
    ga_expect_at_most(ga, "largest fall in coverage as alpha rises", fall, 1.0 / 255);
}

static void order_free(Ga *ga) {
    if (ga_param_is(ga, "scene", "ferns"))
        ga_expect_same(ga, "the two orders", ga_picture(ga_variant(ga, "reverse=false")),
                       ga_picture(ga_variant(ga, "reverse=true")), (GaTolerance){0});
}

static GaImage *block_means(Ga *ga, const GaImage *image) {
    GaImage *means =
        ga_image(ga, (image->width + BLOCK - 1) / BLOCK, (image->height + BLOCK - 1) / BLOCK);
    for (int i = 0; i < means->width * means->height; i++)
        means->pixels[i] =
            mean(image, i % means->width * BLOCK, i / means->width * BLOCK, BLOCK, BLOCK);
    return means;
}

static void resembles_blending(Ga *ga) {
    // Edges that overlap cover the same samples, where blending takes them as independent. That
    // and rounding each cost up to a quarter of the contrast, in the half of a block that is edge.
    if (ga_param_is(ga, "scene", "ferns") && ga_param_is(ga, "method", "coverage"))
        ga_expect_same(ga, "block means of coverage and blending", block_means(ga, ga_picture(ga)),
                       block_means(ga, ga_picture(ga_variant(ga, "method=blend"))),
                       (GaTolerance){.levels = 32});
}

const GaInvariant foliage_invariants[] = {
    {"ends_exact", ends_exact, "Alpha 0 covers nothing, and alpha 1 everything"},
    {"follows_alpha", follows_alpha, "Mean coverage rises with alpha, roughly in proportion"},
    {"order_free", order_free, "The order in which the fronds come does not matter"},
    {"resembles_blending", resembles_blending,
     "Coverage looks as sorted blending does, on average"},
    {0},
};
