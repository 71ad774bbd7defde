// The stencil counts against rays, which know nothing of silhouettes, and against each other.
#include "shadow_volumes.h"

typedef struct {
    const GaRayScene *scene;
    const GaCamera *camera;
    vec3s light;
} Lamp;

// Red where this light reached, and green where the ambient light did.
static GaImage *light_mask(Ga *ga, int light) {
    GaImage *mask = ga_read(ga, ((const Shadows *)ga_state(ga))->radiance, 0);
    for (int i = 0; i < mask->width * mask->height; i++) {
        int bits = (int)mask->pixels[i].w;
        mask->pixels[i] = ga_vec4((bits & FIRST_LIGHT_BIT << light) != 0, bits & AMBIENT_BIT, 0, 0);
    }
    return mask;
}

static bool cast_shadow_ray(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    (void)ga;
    const Lamp *lamp = data;
    GaHit hit = ga_ray_through(lamp->scene, lamp->camera, x, y);
    *expected = GLMS_VEC4_ZERO;
    if (hit.object < 0)
        return true;
    *expected = ga_vec4(!ga_in_shadow(lamp->scene, hit, glms_vec4(lamp->light, 1)), 1, 0, 0);
    // A volume starts just under its caster's skin, so it misses a sliver of the faces that the
    // light grazes or that are turned away. Shading leaves those dark anyway.
    vec3s to_light = glms_vec3_normalize(glms_vec3_sub(lamp->light, hit.position));
    return hit.object == 0 || glms_vec3_dot(hit.normal, to_light) > 0.45f;
}

static void rays_agree(Ga *ga) {
    const Shadows *s = ga_state(ga);
    Lamp lamp = {ga_ray_scene(ga, s->objects, s->object_count), .camera = &s->camera};
    for (int i = 0; i < s->light_count; i++) {
        lamp.light = s->lights[i].position;
        // That inset also moves an edge, by up to two pixels close to the camera.
        ga_expect_predicted(
            ga, ga_format(ga, "light %d and shadow rays", i + 1), light_mask(ga, i),
            (GaPrediction){cast_shadow_ray, &lamp, .step = 3 + s->light_count, .edge = 2});
    }
}

static int near_corners_in_shadow(Ga *ga) {
    const Shadows *s = ga_state(ga);
    const GaRayScene *scene = ga_ray_scene(ga, s->objects, s->object_count);
    int count = 0;
    for (int i = 0; i < 4 * s->light_count; i++) {
        GaRay ray = ga_camera_ray(&s->camera, i & 1 ? ga_width(ga) : 0, i & 2 ? ga_height(ga) : 0);
        ray.direction = glms_vec3_sub(s->lights[i / 4].position, ray.origin);
        count += ga_ray_cast(scene, ray, 1).object >= 0;
    }
    return count;
}

// Every method draws the same triangles, but clips or rounds them in its own way, which can move
// an edge by a pixel.
static void expect_same_shadows(Ga *ga, const char *change) {
    ga_expect_same(ga, ga_format(ga, "this picture and %s", change), ga_picture(ga),
                   ga_picture(ga_variant(ga, "%s", change)),
                   (GaTolerance){.levels = 1, .loose_edges = true});
}

static void counts_agree(Ga *ga) {
    if (ga_param_bool(ga, "inside"))
        ga_expect_at_least(ga, "corners of the near plane in shadow", near_corners_in_shadow(ga),
                           1);
    else if (!ga_param_bool(ga, "overlay")) // which would show the caps that z-pass lacks
        expect_same_shadows(ga,
                            ga_param_is(ga, "count", "z_pass") ? "count=z_fail" : "count=z_pass");
}

static void silhouettes_agree(Ga *ga) {
    if (!ga_param_is(ga, "silhouette", "cpu"))
        expect_same_shadows(ga, "silhouette=cpu");
}

const GaInvariant shadow_invariants[] = {
    {"rays_agree", rays_agree, "Away from edges, each light's shadows are those of ray casting"},
    {"counts_agree", counts_agree,
     "Z-pass equals z-fail while the near plane is outside all volumes"},
    {"silhouettes_agree", silhouettes_agree, "The GPU's silhouettes cast the shadows of the CPU's"},
    {0},
};
