// The two spaces against each other, and the map against rays that know nothing of faces.
#include "cubemap.h"

typedef struct {
    const GaRayScene *chrome, *props;
} Tracer;

static void spaces_agree(Ga *ga) {
    // The rays differ in their last bits, which can tip a filter weight of 8 bits. In a rare
    // pixel they tip the choice between two faces, or between two texels at a face's edge.
    ga_expect_same(ga, "world space and view space", ga_picture(ga_variant(ga, "space=world")),
                   ga_picture(ga_variant(ga, "space=view")),
                   (GaTolerance){.levels = 2, .outliers = 4});
}

static bool trace_reflection(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Cubemap *c = ga_state(ga);
    const Tracer *tracer = data;
    GaRay ray = ga_camera_ray(&c->camera, x + 0.5f, y + 0.5f);
    GaHit hit = ga_ray_cast(tracer->chrome, ray, INFINITY);
    GaHit prop = ga_ray_cast(tracer->props, ray, hit.distance);
    vec3s tint = GLMS_VEC3_ONE;
    if (hit.object >= 0 && prop.object < 0) {
        float approach = glms_vec3_dot(ray.direction, hit.normal);
        // The map is seen from the origin, wherever the ray bounced.
        ray = (GaRay){.direction =
                          glms_vec3_sub(ray.direction, glms_vec3_scale(hit.normal, 2 * approach))};
        prop = ga_ray_cast(tracer->props, ray, INFINITY);
        tint = c->chrome[hit.object].color;
    }
    vec4s seen = prop.object >= 0 ? glms_vec4(c->props[prop.object].color, 1)
                                  : landscape_color(ray.direction);
    *expected = glms_vec4_mul(seen, glms_vec4(tint, 1));
    return true;
}

static void rays_agree(Ga *ga) {
    const Cubemap *c = ga_state(ga);
    Tracer tracer = {ga_ray_scene(ga, c->chrome, c->chrome_count),
                     ga_ray_scene(ga, c->props, c->prop_count)};
    // The map samples the landscape every 1.2 degrees, which rounds off its ridges.
    ga_expect_predicted(
        ga, "the map and reflected rays", ga_picture(c->prop ? ga_variant(ga, "lit=false") : ga),
        (GaPrediction){trace_reflection, &tracer, .step = 5, .levels = 10, .edge = 2});
}

const GaInvariant cubemap_invariants[] = {
    {"spaces_agree", spaces_agree, "Reflecting in world space and in view space gives one picture"},
    {"rays_agree", rays_agree, "Each pixel shows what lies in the direction of its reflected ray"},
    {0},
};
