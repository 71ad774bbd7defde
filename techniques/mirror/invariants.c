// The mirror against optics. The CPU never forms the reflection matrix: it bounces rays.
#include "mirror.h"

static bool has_mirror(Ga *ga) {
    return !ga_param_is(ga, "method", "none");
}

// The pixels in which the glass is the nearest surface, or those in which it is not. Both keep a
// pixel clear of the outline, where rasterisation decides.
static GaMask *glass_mask(Ga *ga, bool inside) {
    const Mirror *m = ga_state(ga);
    const GaRayScene *glass = ga_ray_scene(ga, &m->glass, 1);
    const GaRayScene *objects = ga_ray_scene(ga, m->objects, m->object_count);
    GaMask *mask = ga_mask(ga, ga_width(ga), ga_height(ga));
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++) {
            GaRay ray = ga_camera_ray(&m->camera, x + 0.5f, y + 0.5f);
            GaHit hit = ga_ray_cast(glass, ray, INFINITY);
            bool seen = hit.object >= 0 && ga_ray_cast(objects, ray, hit.distance).object < 0;
            mask->at[y * mask->width + x] = seen == inside;
        }
    return ga_mask_shrink(ga, mask, 1);
}

static void methods_agree(Ga *ga) {
    if (!has_mirror(ga))
        return;
    // The two clip at different stages, which can move an edge by a pixel and a colour by a level.
    ga_expect_same(ga, "stencil and texture", ga_picture(ga_variant(ga, "method=stencil")),
                   ga_picture(ga_variant(ga, "method=texture")),
                   (GaTolerance){.levels = 2, .loose_edges = true});
}

static void rays_agree(Ga *ga) {
    if (!has_mirror(ga))
        return;
    const Mirror *m = ga_state(ga);
    const GaRayScene *objects = ga_ray_scene(ga, m->objects, m->object_count);
    const GaImage *drawn = ga_picture(ga_variant(ga, "shade=position tint=0"));
    GaImage *traced = ga_image(ga, drawn->width, drawn->height);
    GaMask *where = glass_mask(ga, true);
    vec3s n = glms_vec3(m->plane);
    for (int y = 0, i = 0; y < drawn->height; y++)
        for (int x = 0; x < drawn->width; x++, i++) {
            if (!where->at[i])
                continue;
            GaRay ray = ga_camera_ray(&m->camera, x + 0.5f, y + 0.5f);
            float approach = glms_vec3_dot(n, ray.direction);
            float distance = -(glms_vec3_dot(n, ray.origin) + m->plane.w) / approach;
            GaRay bounced = {glms_vec3_add(ray.origin, glms_vec3_scale(ray.direction, distance)),
                             glms_vec3_sub(ray.direction, glms_vec3_scale(n, 2 * approach))};
            GaHit hit = ga_ray_cast(objects, bounced, INFINITY);
            where->at[i] = hit.object >= 0 && hit.front;
            traced->pixels[i] =
                glms_vec4(glms_vec3_adds(glms_vec3_divs(hit.position, 12), 0.5f), 1);
        }
    // Half a level of rounding, and a little for vertices that are snapped to the subpixel grid.
    ga_expect_same(
        ga, "surfaces in the mirror and bounced rays", drawn, traced,
        (GaTolerance){.levels = 1.5f, .where = ga_mask_shrink(ga, where, 1), .loose_edges = true});
}

static void marker_lands(Ga *ga) {
    if (!has_mirror(ga) || !ga_param_bool(ga, "marker"))
        return;
    const Mirror *m = ga_state(ga);
    vec3s n = glms_vec3(m->plane);
    vec3s image = glms_vec3_sub(m->marker,
                                glms_vec3_scale(n, 2 * (glms_vec3_dot(n, m->marker) + m->plane.w)));
    const GaImage *with = ga_picture(ga), *without = ga_picture(ga_variant(ga, "marker=false"));
    const GaMask *glass = glass_mask(ga, true);
    vec3s sum = {0};
    for (int y = 0, i = 0; y < with->height; y++)
        for (int x = 0; x < with->width; x++, i++)
            if (glass->at[i] && ga_levels_apart(with->pixels[i], without->pixels[i]) > 0)
                sum = glms_vec3_add(sum, ga_vec3(x + 0.5f, y + 0.5f, 1));
    vec3s predicted = ga_project(&m->camera, image);
    ga_expect_at_most(ga, "pixels from the predicted place",
                      hypotf(sum.x / sum.z - predicted.x, sum.y / sum.z - predicted.y), 0.5);
}

static void outside_unchanged(Ga *ga) {
    if (has_mirror(ga))
        ga_expect_same(ga, "with and without the mirror", ga_picture(ga),
                       ga_picture(ga_variant(ga, "method=none")),
                       (GaTolerance){.where = glass_mask(ga, false)});
}

static void behind_hidden(Ga *ga) {
    if (has_mirror(ga) && ga_param_bool(ga, "behind"))
        ga_expect_same(ga, "with and without the column", ga_picture(ga),
                       ga_picture(ga_variant(ga, "behind=false")),
                       (GaTolerance){.where = glass_mask(ga, true)});
}

const GaInvariant mirror_invariants[] = {
    {"methods_agree", methods_agree, "The stencil and texture methods give one picture"},
    {"rays_agree", rays_agree, "Each pixel of the glass shows the point that a bounced ray meets"},
    {"marker_lands", marker_lands, "The marker's reflection is on the pixel that the CPU predicts"},
    {"outside_unchanged", outside_unchanged, "Nothing outside the mirror changes"},
    {"behind_hidden", behind_hidden, "Nothing behind the mirror shows in it"},
    {0},
};
