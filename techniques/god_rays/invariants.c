// Both sums on the CPU.
#include "god_rays.h"

static bool applies(Ga *ga, const char *method) {
    return ga_param(ga, "strength") > 0 && !ga_param_bool(ga, "hidden") &&
           (!method || ga_param_is(ga, "method", method));
}

static void hidden_casts_none(Ga *ga) {
    Ga *dark = ga_param_bool(ga, "hidden") ? ga : ga_variant(ga, "hidden=true width=80 height=60");
    const GaImage *rays = ga_read(dark, ((const GodRays *)ga_state(dark))->rays, 0);
    float most = 0;
    for (int i = 0; i < rays->width * rays->height; i++)
        most = fmaxf(most, rays->pixels[i].x);
    if (ga_param(ga, "strength") > 0)
        ga_expect_at_most(ga, "the brightest beam of a hidden sun", most, 0);
}

static bool predict_radial(Ga *ga, int x, int y, const void *source, vec4s *expected) {
    const GodRays *g = ga_state(ga);
    vec3s sun = ga_project(&g->camera, glms_vec3_add(g->camera.eye, g->to_sun));
    vec2s from = ga_vec2((x + 0.5f) / g->rays->width, (y + 0.5f) / g->rays->height);
    vec2s to = ga_vec2(sun.x / ga_width(ga), sun.y / ga_height(ga));
    int steps = ga_param_int(ga, "steps");
    float decay = powf(0.25f, 1.0f / steps), weight = (1 - decay) / 0.75f, sum = 0;
    for (int i = 0; i < steps; i++, weight *= decay)
        sum += weight * ga_sample(source, glms_vec2_lerp(from, to, (i + 0.5f) / steps)).x;
    *expected = ga_vec4(sum, 0, 0, 1);
    return true;
}

static void equals_radial_sum(Ga *ga) {
    const GodRays *g = ga_state(ga);
    // Filter weights have 8 bits, so a sample is within a level.
    if (applies(ga, "radial"))
        ga_expect_predicted(
            ga, "the blur and the CPU's", ga_read(ga, g->rays, 0),
            (GaPrediction){predict_radial, ga_read(ga, g->source, 0), .step = 5, .levels = 1});
}

// The same points as the shader's, each with a ray to the sun in place of the shadow map.
static float trace_shaft(Ga *ga, const GaRayScene *scene, int x, int y) {
    const GodRays *g = ga_state(ga);
    GaRay ray = {g->camera.eye, ga_camera_ray(&g->camera, x + 0.5f, y + 0.5f).direction};
    GaHit hit = ga_ray_cast(scene, ray, HAZE_DEPTH);
    float length = hit.object < 0 ? HAZE_DEPTH : hit.distance, lit = 0;
    int steps = ga_param_int(ga, "steps");
    for (int i = 0; i < steps; i++) {
        vec3s point = glms_vec3_muladds(ray.direction, length * (i + 0.5f) / steps, ray.origin);
        lit += ga_ray_cast(scene, (GaRay){point, g->to_sun}, INFINITY).object < 0;
    }
    float g1 = 0.4f, cosine = glms_vec3_dot(ray.direction, g->to_sun);
    float phase = (1 - g1 * g1) * powf(1 + g1 * g1 - 2 * g1 * cosine, -1.5f);
    return 0.5f * phase * lit / steps * length / HAZE_DEPTH;
}

static void equals_traced_sum(Ga *ga) {
    const GodRays *g = ga_state(ga);
    if (!applies(ga, "shafts"))
        return;
    const GaRayScene *scene = ga_ray_scene(ga, g->objects, g->object_count);
    const GaImage *rays = ga_read(ga, g->rays, 0);
    float error = 0, total = 0;
    int step = 1 + rays->width / 20;
    for (int y = 0; y < rays->height; y += step)
        for (int x = y / step % step; x < rays->width; x += step) {
            float traced = trace_shaft(ga, scene, x * SHRINK, y * SHRINK);
            error += fabsf(ga_pixel(rays, x, y).x - traced);
            total += traced;
        }
    // The shadow map blurs each side of a beam by a texel, which is 5% of the narrowest beam.
    ga_expect_at_most(ga, "error as a share of the light that rays find", error / total, 0.1);
}

typedef struct {
    const GaImage *plain, *rays;
} Layers;

static bool predict_sum(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Layers *layers = data;
    float beam =
        ga_sample(layers->rays, ga_vec2((x + 0.5f) / ga_width(ga), (y + 0.5f) / ga_height(ga))).x;
    vec4s tint = glms_vec4(((const GodRays *)ga_state(ga))->tint, 0);
    *expected = glms_vec4_clamp(glms_vec4_muladds(tint, beam, ga_pixel(layers->plain, x, y)), 0, 1);
    return true;
}

static void beams_are_added(Ga *ga) {
    if (!applies(ga, NULL))
        return;
    const GodRays *g = ga_state(ga);
    Layers layers = {ga_picture(ga_variant(ga, "strength=0")), ga_read(ga, g->rays, 0)};
    float mean = 0;
    for (int i = 0; i < layers.rays->width * layers.rays->height; i++)
        mean += layers.rays->pixels[i].x / (layers.rays->width * layers.rays->height);
    ga_expect_at_least(ga, "mean of the beams", mean, 0.02); // or zero would pass for a sum
    // The filter and the blend may each round to a level.
    ga_expect_predicted(ga, "the picture, and the scene plus the beams", ga_picture(ga),
                        (GaPrediction){predict_sum, &layers, .step = 4, .levels = 2});
}

const GaInvariant god_rays_invariants[] = {
    {"hidden_casts_none", hidden_casts_none, "A hidden sun casts no beams"},
    {"equals_radial_sum", equals_radial_sum, "The radial blur equals the CPU's sum"},
    {"equals_traced_sum", equals_traced_sum, "The shafts equal the sum over rays cast to the sun"},
    {"beams_are_added", beams_are_added, "The picture is the plain scene plus the beams"},
    {0},
};
