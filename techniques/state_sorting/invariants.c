// Sorting must change the number of state changes, and nothing else.
#include "state_sorting.h"

static bool is_sorted(Ga *ga) {
    return !ga_param_is(ga, "sort", "none");
}

// The queue to compare with: the worst order, or for that one the best.
static Ga *opposite(Ga *ga) {
    return ga_variant(ga, is_sorted(ga) ? "sort=none multipass=by_object"
                                        : "sort=material multipass=by_pass");
}

static void same_picture(Ga *ga) {
    // The same programs get the same inputs, and GL's invariance rules then allow no difference.
    ga_expect_same(ga, "sorted and unsorted", ga_picture(ga), ga_picture(opposite(ga)),
                   (GaTolerance){0});
}

static void fewer_changes(Ga *ga) {
    const StateSorting *sorted = ga_state(is_sorted(ga) ? ga : opposite(ga));
    const StateSorting *unsorted = ga_state(is_sorted(ga) ? opposite(ga) : ga);
    ga_expect_at_most(ga, "state changes when sorted", sorted->changes, unsorted->changes - 1);
    if (ga_param_is(ga, "sort", "material") && ga_param_is(ga, "multipass", "by_pass"))
        ga_expect_at_most(ga, "state changes, however many objects there are", sorted->changes,
                          (1 + ga_param_int(ga, "lamps")) * (1 + SHADERS + SHADERS * TEXTURES));
}

static vec3s reflected(Shader shader, vec3s albedo, vec3s normal, vec3s to_light, vec3s to_eye) {
    vec3s halfway = glms_vec3_normalize(glms_vec3_add(to_light, to_eye));
    if (shader == GLOSSY)
        return glms_vec3_adds(albedo, powf(fmaxf(glms_vec3_dot(normal, halfway), 0), 12));
    return glms_vec3_adds(albedo, shader == RIM ? powf(1 - glms_vec3_dot(normal, to_eye), 2) : 0);
}

static bool predict(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const StateSorting *s = ga_state(ga);
    GaHit hit;
    if (!ga_hit_at_pixel(scene, &s->stage.camera, x, y, &hit) || hit.object < 0)
        return false;
    const Item *material = &s->materials[hit.object];
    vec3s albedo = glms_vec3(ga_sample(s->texels[material->texture], hit.uv)), sum = {0};
    vec3s to_eye = glms_vec3_normalize(glms_vec3_sub(s->stage.camera.eye, hit.position));
    for (int pass = 0; pass < s->item_count / s->object_count; pass++) {
        vec3s way = pass ? glms_vec3_sub(s->lamps[pass - 1].position, hit.position) : TO_SUN;
        vec3s to_light = glms_vec3_normalize(way);
        float facing = fmaxf(glms_vec3_dot(hit.normal, to_light), 0);
        vec3s light = pass ? glms_vec3_scale(s->lamps[pass - 1].color,
                                             facing / (1 + 0.3f * glms_vec3_norm2(way)))
                           : glms_vec3_scale(s->daylight, 0.4f + facing);
        sum = glms_vec3_muladd(
            reflected((Shader)material->shader, albedo, hit.normal, to_light, to_eye), light, sum);
    }
    *expected = glms_vec4(glms_vec3_clamp(sum, 0, 1), 1);
    return true;
}

static void materials_kept(Ga *ga) {
    const StateSorting *s = ga_state(ga);
    // A filter's weights may have only 8 bits, a lamp may double that error, and each pass rounds.
    ga_expect_predicted(ga, "the blocks and their own materials", ga_picture(ga),
                        (GaPrediction){predict, ga_ray_scene(ga, s->objects, s->object_count),
                                       .step = 6, .levels = 5});
}

const GaInvariant state_sorting_invariants[] = {
    {"same_picture", same_picture, "The order of the queue does not change a pixel"},
    {"fewer_changes", fewer_changes, "The sorted queue changes state less often"},
    {"materials_kept", materials_kept,
     "Each block shows its own shader and texture in every light"},
    {0},
};
