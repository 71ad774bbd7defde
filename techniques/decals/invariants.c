// The decals against rays, which find each pixel's surface and measure it against the projectors.
#include "decals.h"

typedef struct {
    const GaRayScene *scene;
    const GaImage *bare;
} Tracer;

// How squarely the projector faces the hit, or 0 outside it. `uv` is the place in its picture.
static float exposure(const Decal *decal, GaHit hit, vec2s *uv) {
    vec3s offset = glms_vec3_sub(hit.position, glms_vec3(decal->box.col[3])), along;
    for (int i = 0; i < 3; i++) {
        vec3s axis = glms_vec3(decal->box.col[i]);
        along.raw[i] = glms_vec3_dot(offset, axis) / glms_vec3_norm2(axis);
    }
    *uv = ga_vec2((along.x + 1) / 2, (along.y + 1) / 2);
    return glms_vec3_max(glms_vec3_abs(along)) <= 1 ? glms_vec3_dot(hit.normal, decal->toward) : 0;
}

static bool trace_bare(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Decals *d = ga_state(ga);
    const Tracer *tracer = data;
    GaHit hit = ga_ray_through(tracer->scene, &d->camera, x, y);
    vec2s uv;
    for (int i = 0; i < d->decal_count && hit.object >= 0; i++)
        if (exposure(&d->decals[i], hit, &uv) > 0)
            return false;
    *expected = ga_pixel(tracer->bare, x, y);
    return true;
}

static void rest_unchanged(Ga *ga) {
    const Decals *d = ga_state(ga);
    Tracer tracer = {ga_ray_scene(ga, d->objects, OBJECTS), ga_picture(ga_variant(ga, "decals=0"))};
    ga_expect_predicted(ga, "with and without decals", ga_picture(ga),
                        (GaPrediction){trace_bare, &tracer, .step = 4, .edge = 1});
}

static bool trace_paint(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const Decals *d = ga_state(ga);
    GaHit hit = ga_ray_through(scene, &d->camera, x, y);
    if (hit.object < 0)
        return false;
    vec3s color = d->objects[hit.object].color;
    for (const Decal *decal = d->decals; decal < d->decals + d->decal_count; decal++) {
        vec2s uv;
        float facing = glm_smoothstep(0.1f, 0.4f, exposure(decal, hit, &uv));
        if (facing == 0)
            continue;
        vec4s texel = emblem_texel(uv, 0, NULL);
        color =
            glms_vec3_lerp(color, glms_vec3_lerp(decal->color, glms_vec3_broadcast(0.9f), texel.x),
                           texel.w * facing);
    }
    *expected = glms_vec4(color, 1);
    return true;
}

static void paint_lands(Ga *ga) {
    const Decals *d = ga_state(ga);
    // The texture's edges are five texels wide, and linear filtering flattens their curve.
    ga_expect_predicted(ga, "unlit paint", ga_picture(ga_variant(ga, "lit=false")),
                        (GaPrediction){trace_paint, ga_ray_scene(ga, d->objects, OBJECTS),
                                       .step = 5, .levels = 10, .edge = 1});
}

static void methods_agree(Ga *ga) {
    if (!ga_param_is(ga, "method", "projected"))
        return;
    // At a crease, polygon offset can lift a decal through the face in front. And a clipped
    // triangle interpolates from other corners, which shifts the colour of a sharp edge in the
    // picture.
    const GaMask *open = ga_mask_smooth(ga, ga_picture(ga_variant(ga, "decals=0")), 8);
    ga_expect_same(ga, "projected and clipped", ga_picture(ga),
                   ga_picture(ga_variant(ga, "method=mesh")),
                   (GaTolerance){.levels = 4, .where = open, .loose_edges = true});
}

const GaInvariant decal_invariants[] = {
    {"rest_unchanged", rest_unchanged,
     "Nothing outside a projector, or facing away from it, changes"},
    {"paint_lands", paint_lands, "Each pixel has the paint that the CPU projects onto it"},
    {"methods_agree", methods_agree, "Clipping the mesh and discarding fragments give one picture"},
    {0},
};
