// The lighting formula at the point and normal that a ray finds.
#include "lighting.h"

static vec3s shade(const Lighting *l, const Light *light, const GaHit *hit, bool specular) {
    vec3s to_light = glms_vec3_negate(light->direction);
    float share = 1;
    if (light->type != DIRECTIONAL) {
        to_light = glms_vec3_normalize(glms_vec3_sub(light->position, hit->position));
        share = fmaxf(1 - glms_vec3_distance(light->position, hit->position) / light->range, 0);
    }
    if (light->type == SPOT)
        share *= powf(fmaxf(-glms_vec3_dot(to_light, light->direction), 0), light->spot_power);
    share *= fmaxf(glms_vec3_dot(hit->normal, to_light), 0);

    const Material *material = &l->materials[hit->object];
    vec3s to_eye = glms_vec3_normalize(glms_vec3_sub(l->camera.eye, hit->position));
    vec3s halfway = glms_vec3_normalize(glms_vec3_add(to_eye, to_light));
    float m = material->shininess;
    float facets = (m + 8) / 8 * powf(fmaxf(glms_vec3_dot(hit->normal, halfway), 0), m);
    float grazing = powf(1 - glms_vec3_dot(halfway, to_eye), 5);
    vec3s result;
    for (int c = 0; c < 3; c++) {
        float r0 = material->reflectance.raw[c];
        float mirrored = specular ? facets * (r0 + (1 - r0) * grazing) : 0;
        result.raw[c] =
            share * light->strength.raw[c] * (l->objects[hit->object].color.raw[c] + mirrored);
    }
    return result;
}

static bool predict(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const Lighting *l = ga_state(ga);
    GaHit hit;
    if (!ga_hit_at_pixel(scene, &l->camera, x, y, &hit) || hit.object < 0)
        return false;
    bool specular = ga_param_is(ga, "model", "blinn_phong");
    vec3s sum = glms_vec3_mul(l->ambient, l->objects[hit.object].color);
    for (int i = 0; i < l->light_count; i++)
        sum = glms_vec3_add(sum, shade(l, &l->lights[i], &hit, specular));
    *expected = ga_srgb_pixel(sum);
    return true;
}

static void equals_formula(Ga *ga) {
    const Lighting *l = ga_state(ga);
    // Half a level of rounding; the rest is for highlights, which are steep enough to show that
    // vertices are snapped to the subpixel grid.
    ga_expect_predicted(
        ga, "pixels and the formula", ga_picture(ga),
        (GaPrediction){predict, ga_ray_scene(ga, l->objects, OBJECTS), .step = 6, .levels = 2});
}

const GaInvariant lighting_invariants[] = {
    {"equals_formula", equals_formula, "Pixels away from edges equal the formula on the CPU"},
    {0},
};
