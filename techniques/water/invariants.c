// The water against optics: rays are bounced and bent, and Fresnel's equations taken in angles.
#include "water.h"

// Where the ray through a pixel meets the water, unless scenery is in front or it is far away.
static bool meets_water(const Water *w, const GaRayScene *scene, int x, int y, GaRay *ray) {
    *ray = ga_camera_ray(&w->camera, x + 0.5f, y + 0.5f);
    float distance = -ray->origin.y / ray->direction.y;
    if (!(distance > 0 && distance < 20) || ga_ray_cast(scene, *ray, distance).object >= 0)
        return false;
    ray->origin = glms_vec3_add(ray->origin, glms_vec3_scale(ray->direction, distance));
    return true;
}

// Still water sends a ray on with its rise scaled: by -1 when reflected, and by n when refracted,
// which is Snell's law for a view from above.
static bool trace_still(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    GaRay ray;
    if (!meets_water(ga_state(ga), scene, x, y, &ray))
        return false;
    ray.direction.y *= ga_param_is(ga, "show", "refraction") ? WATER_INDEX : -1;
    GaHit hit = ga_ray_cast(scene, ray, INFINITY);
    *expected = glms_vec4(glms_vec3_adds(glms_vec3_divs(hit.position, 16), 0.5f), 1);
    return hit.object >= 0;
}

static void expect_traced(Ga *ga, const char *what, GaPredictor *predict, float levels) {
    const Water *w = ga_state(ga);
    ga_expect_predicted(ga, what, ga_picture(ga),
                        (GaPrediction){predict, ga_ray_scene(ga, w->objects, w->object_count),
                                       .step = 4, .levels = levels, .edge = 1});
}

// Half a level of rounding, and a little for vertices that are snapped to the subpixel grid.
static void still_water_mirrors(Ga *ga) {
    if (ga_param_is(ga, "show", "all") || ga_param_is(ga, "show", "reflection"))
        expect_traced(ga_variant(ga, "waves=0 show=reflection shade=position"),
                      "points in the reflection", trace_still, 1.5f);
}

static void bottom_raised(Ga *ga) {
    if (ga_param_is(ga, "show", "refraction"))
        expect_traced(ga_variant(ga, "waves=0 shade=position"), "points under water", trace_still,
                      1.5f);
}

static double height(const Water *w, double x, double z) {
    double sum = 0;
    for (const vec4s *wave = w->waves; wave < w->waves + WAVES; wave++)
        sum += wave->w * sin(wave->x * x + wave->y * z + wave->z);
    return sum;
}

// The two terms are the GPU's, read back; the waves' normals and the weights are the CPU's.
static bool trace_mix(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const Water *w = ga_state(ga);
    GaRay ray;
    if (!meets_water(w, scene, x, y, &ray))
        return false;
    const double h = 1e-4, u = ray.origin.x, v = ray.origin.z, here = height(w, u, v);
    float range = glms_vec3_distance(ray.origin, w->camera.eye),
          fade = 1 - glm_smoothstep(8, 24, range);
    vec3s normal = {
        {fade * (here - height(w, u + h, v)) / h, 1, fade * (here - height(w, u, v + h)) / h}};
    float in = glms_vec3_angle(normal, glms_vec3_negate(ray.direction)),
          out = asinf(sinf(in) / WATER_INDEX);
    float reflected =
        (powf(sinf(in - out) / sinf(in + out), 2) + powf(tanf(in - out) / tanf(in + out), 2)) / 2;
    *expected = glms_vec4(glms_vec3_broadcast(sqrtf(reflected)), 1);
    if (ga_param_is(ga, "show", "all")) {
        vec2s uv = {{(x + 0.5f) / ga_width(ga), (y + 0.5f) / ga_height(ga)}};
        vec2s shift = {{-normal.x / range, -normal.z / range}};
        vec4s above = ga_sample(w->above, glms_vec2_add(uv, glms_vec2_scale(shift, 1.1f)));
        vec4s below = ga_sample(w->below, glms_vec2_sub(uv, glms_vec2_scale(shift, 0.5f)));
        *expected = glms_vec4_sqrt(
            glms_vec4_lerp(glms_vec4_mul(below, below), glms_vec4_mul(above, above), reflected));
    }
    return in < 1.55f;
}

static void fresnel_weights(Ga *ga) {
    if (!ga_param_is(ga, "show", "all") && !ga_param_is(ga, "show", "fresnel"))
        return;
    Water *w = ga_state(ga);
    w->above = ga_read(ga, w->reflection, 0);
    w->below = ga_read(ga, w->refraction, 0);
    // Filtering may be done in 8 bits, and GL sets no precision for cos().
    expect_traced(ga, "the Fresnel mix", trace_mix, 4);
}

const GaInvariant water_invariants[] = {
    {"still_water_mirrors", still_water_mirrors, "Still water reflects as a mirror does"},
    {"bottom_raised", bottom_raised, "What is under still water appears at 1/n of its depth"},
    {"fresnel_weights", fresnel_weights,
     "The two are mixed as Fresnel's equations say, on every wave"},
    {0},
};
