// Energy, and the model in its textbook form: with tangents and Smith's Lambda, and integrated by
// plain quadrature where the shaders sample facets.
#include "pbr.h"

static float tan2(float cosine) {
    return 1 / (cosine * cosine) - 1;
}

// The specular BRDF of a perfect reflector.
static float facets(float n_l, float n_v, float n_h, float roughness) {
    float a2 = powf(roughness, 4), slope = a2 + tan2(n_h);
    float density = a2 / (GLM_PIf * n_h * n_h * n_h * n_h * slope * slope);
    float lambdas = (sqrtf(1 + a2 * tan2(n_l)) + sqrtf(1 + a2 * tan2(n_v))) / 2 - 1;
    return density / (1 + lambdas) / (4 * n_l * n_v);
}

// The balls differ only in place, so one is indexed, and rays are shifted to it.
typedef struct {
    const Pbr *pbr;
    const GaRayScene *ball; // the first
} Grid;

static bool hit_ball(const Grid *grid, int x, int y, GaHit *hit, vec3s *to_eye) {
    const Pbr *p = grid->pbr;
    GaRay ray = ga_camera_ray(&p->camera, x + 0.5f, y + 0.5f);
    *to_eye = glms_vec3_negate(ray.direction);
    for (int i = 0; i < BALLS; i++) {
        vec4s shift = glms_vec4_sub(p->balls[0].model.col[3], p->balls[i].model.col[3]);
        *hit = ga_ray_cast(grid->ball,
                           (GaRay){glms_vec3_add(ray.origin, glms_vec3(shift)), ray.direction},
                           INFINITY);
        if (hit->object >= 0) {
            hit->object = i;
            return glms_vec3_dot(hit->normal, *to_eye) > 0.4f; // clear of the outline
        }
    }
    return false;
}

static Grid index_grid(Ga *ga) {
    const Pbr *p = ga_state(ga);
    return (Grid){p, ga_ray_scene(ga, p->balls, 1)};
}

static bool predict_sunlit(Ga *ga, int x, int y, const void *grid, vec4s *expected) {
    const Pbr *p = ga_state(ga);
    GaHit hit;
    vec3s v, light = {0};
    if (!hit_ball(grid, x, y, &hit, &v))
        return false;
    vec3s h = glms_vec3_normalize(glms_vec3_add(v, p->to_sun));
    float n_l = glms_vec3_dot(hit.normal, p->to_sun), metal = p->metal[hit.object];
    for (int c = 0; c < 3 && n_l > 0; c++) {
        float base = p->balls[hit.object].color.raw[c], f0 = glm_lerp(0.04f, base, metal);
        float fresnel = f0 + (1 - f0) * powf(1 - glms_vec3_dot(h, v), 5);
        float mirrored = facets(n_l, glms_vec3_dot(hit.normal, v), glms_vec3_dot(hit.normal, h),
                                p->roughness[hit.object]);
        light.raw[c] =
            p->sunlight.raw[c] * n_l * glm_lerp(base * (1 - metal) / GLM_PIf, mirrored, fresnel);
    }
    *expected = ga_srgb_pixel(light);
    return true;
}

static void equals_formula(Ga *ga) {
    if (!ga_param_is(ga, "light", "sun"))
        return;
    Grid grid = index_grid(ga);
    // The smoothest highlight is a pixel wide, so it shows how vertices snap to the subpixel grid.
    ga_expect_predicted(ga, "pixels and the BRDF", ga_picture(ga),
                        (GaPrediction){predict_sunlit, &grid, .step = 5, .levels = 3});
}

static const GaImage *furnace(Ga *ga) {
    return ga_param_is(ga, "light", "sun") ? NULL : ga_picture(ga_variant(ga, "light=furnace"));
}

static void gains_no_energy(Ga *ga) {
    const GaImage *picture = furnace(ga);
    if (!picture)
        return;
    float brightest = 0;
    for (int i = 0; i < picture->width * picture->height; i++)
        brightest = fmaxf(brightest, glms_vec3_max(glms_vec3(picture->pixels[i])));
    // Half a level of rounding, and 1% (a level) for the table's finite samples.
    ga_expect_at_most(ga, "levels by which the brightest pixel exceeds the furnace",
                      255 * (brightest - ga_srgb_pixel(glms_vec3_broadcast(FURNACE)).x), 1.5);
}

// What a white metal returns of even light, by the midpoint rule over half the hemisphere.
static float metal_albedo(float n_v, float roughness) {
    enum { RINGS = 48, SECTORS = 24 };
    vec3s v = ga_vec3(sqrtf(fmaxf(1 - n_v * n_v, 0)), 0, n_v);
    float sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        float polar = (ring + 0.5f) * GLM_PI_2f / RINGS, sine = sinf(polar), n_l = cosf(polar);
        for (int sector = 0; sector < SECTORS; sector++) {
            // Sectors are narrowest around the mirror direction, where the lobe is.
            float t = (sector + 0.5f) / SECTORS, around = GLM_PIf * (1 - t * t);
            vec3s l = ga_vec3(sine * cosf(around), sine * sinf(around), n_l);
            float n_h = glms_vec3_normalize(glms_vec3_add(l, v)).z;
            sum += facets(n_l, n_v, n_h, roughness) * n_l * sine * 2 * t;
        }
    }
    return sum * GLM_PIf * GLM_PIf / (RINGS * SECTORS);
}

// A white dielectric scatters all that it does not mirror, and so does a compensated metal.
static bool predict_furnace(Ga *ga, int x, int y, const void *grid, vec4s *expected) {
    const Pbr *p = ga_state(ga);
    GaHit hit;
    vec3s v;
    if (!hit_ball(grid, x, y, &hit, &v) || (p->metal[hit.object] != 0 && p->metal[hit.object] != 1))
        return false;
    float albedo = 1, roughness = p->roughness[hit.object];
    if (p->metal[hit.object] == 1 && !ga_param_bool(ga, "compensate")) {
        if (roughness < 0.3f) // too narrow a lobe for the quadrature
            return false;
        albedo = metal_albedo(glms_vec3_dot(hit.normal, v), roughness);
    }
    *expected = ga_srgb_pixel(glms_vec3_broadcast(FURNACE * albedo));
    return true;
}

static void loses_what_it_should(Ga *ga) {
    const GaImage *picture = furnace(ga);
    if (!picture)
        return;
    Grid grid = index_grid(ga);
    // Both integrals are good to about 1%, which is a level each.
    ga_expect_predicted(ga, "the furnace and the integrated BRDF", picture,
                        (GaPrediction){predict_furnace, &grid, .step = 12, .levels = 2.5f});
}

const GaInvariant pbr_invariants[] = {
    {"gains_no_energy", gains_no_energy, "In a white furnace no pixel is brighter than the walls"},
    {"loses_what_it_should", loses_what_it_should,
     "There, dielectrics vanish, and metals are as dark as the CPU's integral of the BRDF"},
    {"equals_formula", equals_formula, "Sunlit pixels equal the BRDF on the CPU"},
    {0},
};
