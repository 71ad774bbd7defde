// Coverage against exact areas.
#include "antialiasing.h"

// A square that has been cut by up to three lines.
typedef struct {
    vec2s at[8];
    int count;
} Polygon;

static float left_of(vec2s from, vec2s to, vec2s point) {
    return glms_vec2_cross(glms_vec2_sub(to, from), glms_vec2_sub(point, from));
}

// Sutherland and Hodgman: keeps what lies left of the line.
static Polygon cut(const Polygon *polygon, vec2s from, vec2s to) {
    Polygon kept = {0};
    for (int i = 0; i < polygon->count && kept.count < GA_COUNT(kept.at) - 1; i++) {
        vec2s p = polygon->at[i], q = polygon->at[(i + 1) % polygon->count];
        float here = left_of(from, to, p), there = left_of(from, to, q);
        if (here >= 0)
            kept.at[kept.count++] = p;
        if ((here >= 0) != (there >= 0))
            kept.at[kept.count++] = glms_vec2_lerp(p, q, here / (here - there));
    }
    return kept;
}

static float area_covered(const GaVertex *triangle, int x, int y) {
    Polygon pixel = {{{{0, 0}}, {{1, 0}}, {{1, 1}}, {{0, 1}}}, 4};
    for (int i = 0; i < 3; i++) {
        vec3s from = triangle[i].position, to = triangle[(i + 1) % 3].position;
        pixel = cut(&pixel, ga_vec2(from.x - x, from.y - y), ga_vec2(to.x - x, to.y - y));
    }
    float area = 0;
    for (int i = 2; i < pixel.count; i++)
        area += left_of(pixel.at[0], pixel.at[i - 1], pixel.at[i]) / 2;
    return area;
}

static float decode(float srgb) {
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

static void approaches_area(Ga *ga) {
    Ga *chart = ga_variant(ga, "subject=star");
    const Antialiasing *a = ga_state(chart);
    const GaImage *picture = ga_picture(chart);
    double edges = 0, bias = 0, squares = 0, stray = 0;
    for (int y = 0; y < picture->height; y += 3)
        for (int x = y / 3 % 3; x < picture->width; x += 3) {
            float exact = 0;
            for (int i = 0; i < RAYS; i++)
                exact += area_covered(a->star.mesh->vertices + 3 * i, x, y);
            float error = decode(ga_pixel(picture, x, y).y) - exact;
            if (exact > 0 && exact < 1)
                edges++, bias += error, squares += error * error;
            else
                stray += fabsf(error) > 0.001f;
        }
    // An edge parallel to a grid of k by k samples is the worst case: coverage is rounded to
    // steps of 1 / k, for an error of 0.29 / k. Sample positions that are not a grid do better.
    float k = a->factor * sqrtf(a->samples ? a->samples->samples : 1), limit = 0.32f / k;
    ga_expect_at_most(ga, "root mean square error in edge pixels", sqrt(squares / edges), limit);
    // Four standard errors, and the rounding of sRGB.
    ga_expect_near(ga, "mean error in edge pixels", bias / edges, 0,
                   4 * limit / sqrt(edges) + 0.004);
    ga_expect_at_most(ga, "wrong pixels that no edge crosses", stray, 0);
}

static void only_edges_change(Ga *ga) {
    const Antialiasing *a = ga_state(ga);
    if (a->star.mesh)
        return;
    if (!a->samples) {
        ga_expect_staged(ga, &a->stage, a->props, PROPS, 0);
        return;
    }
    // A sliver can fall between the centres of pixels, so both pictures must be smooth there.
    const GaImage *plain = ga_picture(ga_variant(ga, "method=none"));
    GaMask *where = ga_mask_smooth(ga, plain, 2), *also = ga_mask_smooth(ga, ga_picture(ga), 2);
    for (int i = 0; i < where->width * where->height; i++)
        where->at[i] &= also->at[i];
    ga_expect_same(ga, "with and without antialiasing", ga_picture(ga), plain,
                   (GaTolerance){.levels = 2, .where = where});
}

const GaInvariant antialiasing_invariants[] = {
    {"approaches_area", approaches_area,
     "On the star, coverage is as near to the exact area as the number of samples allows"},
    {"only_edges_change", only_edges_change,
     "Away from edges the scene is the one-sample picture, which is what rays find"},
    {0},
};
