// The opacity maps against the curves, which the CPU follows by de Casteljau's construction.
#include "hair.h"

enum { STEPS = 24 }; // along a strand

// The case itself, or for one without shadows its variant with them.
static Ga *shadowed(Ga *ga) {
    return ga_param(ga, "density") > 0 ? ga : ga_variant(ga, "density=1.2");
}

static void transmittance_falls(Ga *ga) {
    const Hair *h = ga_state(shadowed(ga));
    const GaImage *maps[] = {ga_read(ga, h->maps, 0), ga_read(ga, h->maps, 1)};
    int rises = 0, falls = 0;
    for (int i = 0; i < MAP_SIDE * MAP_SIDE; i++) {
        float before = 0;
        for (int slice = 0; slice < SLICES; slice++) {
            float opacity = maps[slice / 4]->pixels[i].raw[slice % 4];
            rises += !(opacity >= before); // sums of larger terms, in one order: no tolerance
            falls += opacity > before;
            before = opacity;
        }
    }
    ga_expect_at_most(ga, "steps in depth at which transmittance rises", rises, 0);
    ga_expect_at_least(ga, "steps in depth at which it falls", falls, MAP_SIDE);
}

// In the light's window coordinates.
static vec3s strand_point(const Hair *h, const Strand *strand, float t) {
    vec3s p[4];
    for (int i = 0; i < 4; i++)
        p[i] = glms_vec3_muladds(h->wind, strand->points[i].w, glms_vec3(strand->points[i]));
    for (int left = 3; left > 0; left--)
        for (int i = 0; i < left; i++)
            p[i] = glms_vec3_lerp(p[i], p[i + 1], t);
    return ga_project(&h->light, p[0]);
}

// For each map, its total opacity in z, and that times its centre in x and y. A ribbon's opacity
// falls linearly to its edges, so it counts for half of its width.
static void weigh_strands(const Hair *h, vec3s *moments) {
    float width = SHADOW_WIDTH * h->light.projection.m00 * MAP_SIDE / 2;
    for (const Strand *strand = h->strands; strand < h->strands + h->count; strand++) {
        vec3s from = strand_point(h, strand, 0);
        for (int step = 1; step <= STEPS; step++) {
            vec3s to = strand_point(h, strand, (float)step / STEPS),
                  at = glms_vec3_center(from, to);
            float amount = h->opacity * width / 2 * hypotf(to.x - from.x, to.y - from.y);
            for (int slice = 0; slice < SLICES; slice++)
                moments[slice] = glms_vec3_muladds(ga_vec3(at.x, at.y, 1),
                                                   amount * glm_clamp_zo(slice + 1 - SLICES * at.z),
                                                   moments[slice]);
            from = to;
        }
    }
}

static void opacity_conserved(Ga *ga) {
    const Hair *h = ga_state(shadowed(ga));
    const GaImage *maps[] = {ga_read(ga, h->maps, 0), ga_read(ga, h->maps, 1)};
    vec3s expected[SLICES] = {0}, drawn = {0};
    weigh_strands(h, expected);
    vec3s all = expected[SLICES - 1];
    float worst = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        drawn = GLMS_VEC3_ZERO;
        for (int y = 0, i = 0; y < MAP_SIDE; y++)
            for (int x = 0; x < MAP_SIDE; x++, i++)
                drawn = glms_vec3_muladds(ga_vec3(x + 0.5f, y + 0.5f, 1),
                                          maps[slice / 4]->pixels[i].raw[slice % 4], drawn);
        worst = fmaxf(worst, fabsf(drawn.z - expected[slice].z) / all.z);
    }
    // A few straight segments are shorter than the curve, and narrow where they point at the light.
    ga_expect_at_most(ga, "a map's error in total opacity, as a part of all the hair's", worst,
                      0.03);
    ga_expect_at_most(ga, "texels between the hair's centre and the CPU's",
                      hypotf(drawn.x / drawn.z - all.x / all.z, drawn.y / drawn.z - all.y / all.z),
                      0.5);
}

static void shadows_only_darken(Ga *ga) {
    const GaImage *with = ga_picture(shadowed(ga)),
                  *without = ga_picture(ga_variant(ga, "density=0"));
    int brighter = 0, darker = 0;
    for (int i = 0; i < with->width * with->height; i++) {
        float levels = 255 * (with->pixels[i].y - without->pixels[i].y);
        brighter += levels > 1.5f; // a blend may round either way
        darker += levels < 0;
    }
    ga_expect_at_most(ga, "pixels that the shadows brighten", brighter, 0);
    ga_expect_at_least(ga, "pixels that they darken", darker, 1);
}

const GaInvariant hair_invariants[] = {
    {"transmittance_falls", transmittance_falls, "Transmittance never rises with depth"},
    {"opacity_conserved", opacity_conserved,
     "Each map holds the area of the ribbons in front of it"},
    {"shadows_only_darken", shadows_only_darken,
     "Shadows darken the picture, and brighten nothing"},
    {0},
};
