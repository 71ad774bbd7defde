// The map against rays, wherever the filter's footprint holds no edge.
#include "shadow_map.h"

// The first object that the light meets on its way to a point, or -1.
static int blocker(const ShadowMap *s, const GaRayScene *scene, vec3s point) {
    vec3s source = s->light.w != 0 ? glms_vec3(s->light)
                                   : glms_vec3_add(point, glms_vec3_scale(glms_vec3(s->light), 10));
    return ga_ray_cast(scene, (GaRay){source, glms_vec3_sub(point, source)}, 1).object;
}

static bool trace_visibility(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const ShadowMap *s = ga_state(ga);
    GaHit hit = ga_ray_through(scene, &s->camera, x, y);
    vec3s to_light = glms_vec3_sub(glms_vec3(s->light), glms_vec3_scale(hit.position, s->light.w));
    float facing = glms_vec3_dot(hit.normal, glms_vec3_normalize(to_light));
    vec3s on_map = ga_project(&s->light_camera, hit.position);
    float half = s->light_camera.width / 2.0f;
    if (hit.object < 0 || facing < 0.5f || hypotf(on_map.x - half, on_map.y - half) > half)
        return false; // grazing light is the bias's to decide

    // The filter is a square, a texel wider for interpolation, about a point that the bias lifts.
    float reach = 1.42f * (s->radius + 1) * s->texel * glms_vec3_norm(to_light);
    vec3s lifted = glms_vec3_add(hit.position, glms_vec3_scale(hit.normal, reach));
    vec3s aside = glms_vec3_scale_as(glms_vec3_cross(hit.normal, ga_vec3(0.1f, 0.2f, 1)),
                                     1.1f * reach / facing);
    int first = blocker(s, scene, glms_vec3_add(hit.position, glms_vec3_scale(hit.normal, 1e-3f)));
    for (int i = 0; i < 8; i++)
        if (blocker(s, scene,
                    glms_vec3_add(lifted, glms_vec3_rotate(aside, i * GLM_PI_4f, hit.normal))) !=
            first)
            return false;
    *expected = glms_vec4(glms_vec3_broadcast(first < 0), 1);
    return true;
}

static void rays_agree(Ga *ga) {
    const ShadowMap *s = ga_state(ga);
    // A corner can reach between two of the eight rays, into a twentieth of the filter.
    ga_expect_predicted(
        ga, "visibility and shadow rays", ga_picture(ga_variant(ga, "show=visibility")),
        (GaPrediction){trace_visibility, ga_ray_scene(ga, s->objects, s->object_count), .step = 7,
                       .levels = 13, .edge = 1});
}

static void edges_match_filter(Ga *ga) {
    const GaImage *visibility = ga_picture(ga_variant(ga, "show=visibility"));
    const GaImage *depth = ga_read_depth(ga, ga_screen(ga));
    double dark = 0, partial = 0;
    for (int i = 0; i < depth->width * depth->height; i++) {
        float lit = depth->pixels[i].x < 1 ? visibility->pixels[i].x : 1;
        dark += lit == 0;
        partial += lit > 0 && lit < 1;
    }
    ga_expect_at_least(ga, "pixels in full shadow", dark, 1);
    if (ga_param_is(ga, "filter", "hard"))
        ga_expect_at_most(ga, "partly lit pixels", partial, 0);
    else // even one interpolated texel blurs every edge, and the edges are longer than this
        ga_expect_at_least(ga, "partly lit pixels", partial, sqrt(dark));
}

const GaInvariant shadow_map_invariants[] = {
    {"rays_agree", rays_agree, "Away from edges, the shadows are those of ray casting"},
    {"edges_match_filter", edges_match_filter,
     "Hard shadows have no penumbra, and filtered ones do"},
    {0},
};
