// Deferred shading against forward shading, against itself in two halves, and against the CPU.
#include "deferred.h"

typedef struct {
    const Scene *scene;
    const GaRayScene *objects, *panes;
} Tracer;

static const GaImage *radiance(Ga *ga) {
    return ga_read(ga, ((const Deferred *)ga_state(ga))->radiance, 0);
}

// Whole pictures cost pixels x lights in a forward loop, so they are compared at a small size.
static const GaImage *small_radiance(Ga *ga, const char *change) {
    int width = ga_param_int(ga, "lights") > 64 ? 48 : 120;
    return radiance(
        ga_variant(ga, "width=%d height=%d bulbs=false %s", width, width * 3 / 4, change));
}

// The G-buffer rounds albedo by half a level, and the light on it is up to 6 strong.
static const float gbuffer_levels = 3;

static void equals_forward(Ga *ga) {
    bool forward = ga_param_int(ga, "method") >= FORWARD;
    if (ga_param_is(ga, "show", "lit"))
        ga_expect_same(ga, "deferred and forward radiance", small_radiance(ga, ""),
                       small_radiance(ga, forward ? "method=volumes" : "method=forward_loop"),
                       (GaTolerance){.levels = gbuffer_levels});
}

static void lights_add(Ga *ga) {
    int lights = ga_param_int(ga, "lights");
    if (!ga_param_is(ga, "show", "lit") || !ga_param_is(ga, "subset", "all") || lights < 2)
        return;
    const GaImage *even = small_radiance(ga, "subset=even"),
                  *odd = small_radiance(ga, "subset=odd");
    GaImage *sum = ga_image(ga, even->width, even->height);
    for (int i = 0; i < sum->width * sum->height; i++)
        sum->pixels[i] = glms_vec4_add(even->pixels[i], glms_vec4(glms_vec3(odd->pixels[i]), 0));
    // Only the order of the float additions differs.
    ga_expect_same(ga, "all lights, and the even plus the odd", small_radiance(ga, ""), sum,
                   (GaTolerance){.levels = 0.05f});
}

static float arriving(const Light *light, vec3s point, vec3s *to_light) {
    *to_light = glms_vec3_negate(light->direction);
    if (light->range == 0)
        return 1;
    vec3s offset = glms_vec3_sub(light->position, point);
    if (glms_vec3_norm2(offset) >= light->range * light->range)
        return 0;
    *to_light = glms_vec3_normalize(offset);
    float on_axis = -glms_vec3_dot(*to_light, light->direction);
    return powf(1 - glms_vec3_norm(offset) / light->range, 2) *
           glm_smoothstep(light->cone, light->cone + 0.05f, on_axis);
}

static vec3s light_hit(const Scene *scene, GaHit hit, vec3s albedo, float ambient) {
    vec3s dome = glms_vec3_lerp(ga_vec3(0.07f, 0.06f, 0.05f), ga_vec3(0.17f, 0.2f, 0.26f),
                                (1 + hit.normal.y) / 2);
    vec3s sum = glms_vec3_scale(glms_vec3_mul(albedo, dome), ambient), to_light;
    vec3s to_eye = glms_vec3_normalize(glms_vec3_sub(scene->camera.eye, hit.position));
    for (const Light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        float strength = arriving(light, hit.position, &to_light);
        if (strength == 0)
            continue;
        float facing =
            glms_vec3_dot(hit.normal, glms_vec3_normalize(glms_vec3_add(to_light, to_eye)));
        vec3s reflected = glms_vec3_adds(albedo, 0.35f * powf(fmaxf(facing, 0), 48));
        strength *= fmaxf(glms_vec3_dot(hit.normal, to_light), 0);
        sum = glms_vec3_add(sum, glms_vec3_scale(glms_vec3_mul(reflected, light->color), strength));
    }
    return sum;
}

static bool trace_radiance(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Tracer *tracer = data;
    const Scene *scene = tracer->scene;
    GaRay ray = ga_camera_ray(&scene->camera, x + 0.5f, y + 0.5f);
    GaHit hit = ga_ray_cast(tracer->objects, ray, INFINITY);
    if (hit.object < 0)
        return false;
    vec3s sum = {0};
    float through = 1;
    for (float left = ga_param_bool(ga, "glass") ? hit.distance : 0; left > 0;) {
        GaHit pane = ga_ray_cast(tracer->panes, ray, left);
        if (pane.object < 0)
            break;
        vec3s glow =
            light_hit(scene, pane, scene->panes[pane.object].color, GLASS_GLOW * scene->ambient);
        sum = glms_vec3_add(sum, glms_vec3_scale(glow, through * GLASS_OPACITY));
        through *= 1 - GLASS_OPACITY;
        ray.origin = glms_vec3_add(pane.position, glms_vec3_scale(ray.direction, 1e-3f));
        left -= pane.distance;
    }
    vec3s surface = light_hit(scene, hit, scene->objects[hit.object].color, scene->ambient);
    *expected = glms_vec4(glms_vec3_add(sum, glms_vec3_scale(surface, through)), 1);
    return true;
}

static bool trace_attachment(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Tracer *tracer = data;
    const Scene *scene = tracer->scene;
    GaHit hit = ga_ray_through(tracer->objects, &scene->camera, x, y);
    if (hit.object < 0)
        return false;
    vec3s value = scene->objects[hit.object].color;
    if (ga_param_is(ga, "show", "normal"))
        value = glms_vec3_adds(glms_vec3_scale(hit.normal, 0.5f), 0.5f);
    if (ga_param_is(ga, "show", "depth"))
        value = glms_vec3_broadcast(
            glm_clamp_zo(2.5f * (1 - ga_project(&scene->camera, hit.position).z)));
    *expected = glms_vec4(value, 1);
    return true;
}

static void rays_agree(Ga *ga) {
    const Scene *scene = &((const Deferred *)ga_state(ga))->scene;
    Tracer tracer = {scene, ga_ray_scene(ga, scene->objects, scene->object_count),
                     ga_ray_scene(ga, scene->panes, PANES)};
    if (ga_param_is(ga, "show", "lit"))
        ga_expect_predicted(ga, "radiance", radiance(ga),
                            (GaPrediction){trace_radiance, &tracer, .step = 6,
                                           .levels = gbuffer_levels, .edge = 1});
    else // rounded once in the G-buffer and once in the picture
        ga_expect_predicted(
            ga, "the attachment", ga_picture(ga),
            (GaPrediction){trace_attachment, &tracer, .step = 4, .levels = 1.5f, .edge = 1});
}

const GaInvariant deferred_invariants[] = {
    {"equals_forward", equals_forward, "Deferred and forward shading give the same radiance"},
    {"lights_add", lights_add,
     "In the float target, two halves of the lights add up to all of them"},
    {"rays_agree", rays_agree, "The G-buffer and the radiance are those that the CPU traces"},
    {0},
};
