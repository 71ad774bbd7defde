// A decal is a picture projected onto whatever lies inside a box. A point's place in the box is its
// texture coordinate, so the decal follows any mesh, over edges and across objects, without uv.
//
// One method clips the scene's triangles to the box once, and draws that small mesh, pulled towards
// the eye by polygon offset. The other draws the scene again, and discards what is outside the box.
// In both, a surface that faces away from the projector gets no paint.
#include "decals.h"

// A star in a ring, on a disc.
vec4s emblem_texel(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    float x = 2 * uv.x - 1, y = 2 * uv.y - 1, radius = hypotf(x, y);
    const float point = 2 * GLM_PIf / 5, soft = 0.05f;
    float angle = fabsf(remainderf(atan2f(x, y), point));
    float star = 1 - glm_smoothstep(-soft, soft, radius * cosf(point - angle) - 0.2f);
    float ring = glm_smoothstep(0.76f - soft, 0.76f + soft, radius);
    return ga_vec4(fmaxf(star, ring), 0, 0, 1 - glm_smoothstep(0.92f - soft, 0.92f + soft, radius));
}

static void build_scene(Ga *ga, Decals *d) {
    GaMesh *box = ga_mesh_box(ga);
    d->objects[0] =
        (GaObject){box, ga_place((GaPlacement){{{0, -0.1f, 0}}, .scale = {{3, 0.1f, 2.2f}}}),
                   ga_vec3(0.42f, 0.4f, 0.37f), 1.1f};
    d->objects[1] = (GaObject){ga_mesh_sphere(ga, 28),
                               ga_place((GaPlacement){{{1.35f, 0.83f, 0.3f}}, .size = 0.85f}),
                               .color = {{0.65f, 0.5f, 0.2f}}};
    for (int i = 0; i < 3; i++) // steps
        d->objects[2 + i] = (GaObject){
            box,
            ga_place((GaPlacement){{{-1.2f, 0.19f + 0.4f * i, -0.4f - 0.25f * i}},
                                   .scale = {{1.2f - 0.02f * i, 0.21f, 1.1f - 0.27f * i}}}),
            .color = {{0.3f, 0.4f, 0.42f}}};
}

static void place_decals(Ga *ga, Decals *d) {
    static const GaPlacement first[] = {
        {{{-1.35f, 0.6f, 0.35f}}, .size = 0.95f, .yaw = 8, .pitch = -42},
        {{{1.05f, 1.15f, 0.9f}}, .size = 0.72f, .yaw = -32, .pitch = -22, .roll = 15},
        {{{0.25f, 0, 1.35f}}, .size = 0.7f, .pitch = -80, .roll = -20},
        {{{-0.4f, 1.15f, -0.9f}},
         .size = 0.55f,
         .yaw = -70,
         .pitch = -62}}; // the steps' side faces away
    uint32_t seed = ga_frame(ga)->seed;
    const GaRayScene *scene = ga_ray_scene(ga, d->objects, OBJECTS);
    d->decal_count = ga_param_int(ga, "decals");
    for (int i = 0; i < d->decal_count; i++) {
        GaPlacement pose = first[i % GA_COUNT(first)];
        if (i >= GA_COUNT(first)) { // dropped from above
            GaRay drop = {{{0, 5, 0}}, {{0, -1, 0}}};
            drop.origin.x = ga_random_in(&seed, -2.7f, 2.7f);
            drop.origin.z = ga_random_in(&seed, -1.5f, 2);
            pose = (GaPlacement){ga_ray_cast(scene, drop, 9).position, .size = 0.33f, .pitch = -60,
                                 .roll = 50.0f * i};
        }
        pose.scale = ga_vec3(pose.size, pose.size, pose.size * ga_param(ga, "depth"));
        Decal *decal = &d->decals[i];
        decal->box = ga_place(pose);
        decal->to_box = glms_mat4_inv(decal->box);
        decal->toward = glms_vec3_normalize(glms_vec3(decal->box.col[2]));
        decal->color = glms_vec3_scale(ga_hue(0.61f * i, 0.96f), 0.6f);
        if (ga_param_is(ga, "method", "mesh"))
            decal->mesh = clip_to_box(ga, d->objects, OBJECTS, decal->to_box,
                                      ga_mutant(ga, "endless") ? 4 : 6);
    }
}

static void setup(Ga *ga) {
    Decals *d = ga_state(ga);
    build_scene(ga, d);
    place_decals(ga, d);
    d->camera = ga_camera(
        ga,
        (GaCameraDesc){{{1.5f, 3.4f, 5.2f}}, {{0, 0.3f, 0.1f}}, .fov = 42, .near = 1, .far = 20});
    d->picture = ga_texture(ga, (GaTextureDesc){96, .format = GL_RGBA16F, .wrap = GL_CLAMP_TO_EDGE,
                                                .texel = emblem_texel});
    bool lit = ga_param_bool(ga, "lit");
    d->surface =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert",
                                       .fragment = lit ? "glassay/lit.frag" : "glassay/flat.frag"});
    d->paint = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "paint.frag"});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Decals *d = ga_state(ga);
    ga_pass(ga, (GaPass){"scene", .clear = {{0.62f, 0.72f, 0.85f, 1}}, .depth_test = true,
                         .cull = true});
    ga_use(ga, d->surface);
    ga_uniform_camera(ga, &d->camera);
    ga_draw_objects(ga, d->objects, OBJECTS);

    ga_pass(ga, (GaPass){"decals", .keep = true, .depth_test = true, .cull = true});
    glDepthMask(false);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    bool clipped = ga_param_is(ga, "method", "mesh");
    if (clipped) { // new corners snap to the subpixel grid in their own way, which moves depth
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(-0.25f, -16);
    }
    ga_use(ga, d->paint);
    ga_uniform_camera(ga, &d->camera);
    ga_uniform_texture(ga, "picture", d->picture);
    ga_uniform_vec3(ga, "limits",
                    clipped ? ga_vec3(1e6f, 1e6f, 1e6f)
                            : ga_vec3(1, 1, ga_mutant(ga, "endless") ? 1e6f : 1));
    ga_uniform_int(ga, "lit", ga_param_bool(ga, "lit"));
    ga_uniform_int(ga, "test_facing", !ga_mutant(ga, "both_sides"));
    for (const Decal *decal = d->decals; decal < d->decals + d->decal_count; decal++) {
        ga_uniform_mat4(ga, "to_box", decal->to_box);
        ga_uniform_vec3(ga, "toward", decal->toward);
        ga_uniform_vec3(ga, "paint", decal->color);
        if (clipped)
            ga_draw_objects(ga, &(GaObject){decal->mesh, .model = GLMS_MAT4_IDENTITY}, 1);
        else
            ga_draw_objects(ga, d->objects, OBJECTS);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Decals projected on meshes, by clipping triangles or in the fragment shader",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Clip a mesh for each decal, or draw the scene again",
             .choices = "mesh projected"},
            {"decals", GA_INT, "Number of decals", .value = 4, .max = MAX_DECALS},
            {"depth", GA_FLOAT, "A projector's depth over its width", .value = 0.8, .min = 0.05,
             .max = 4},
            {"lit", GA_BOOL, "Light the scene, or leave its colours flat", .value = true},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"both_sides", "Surfaces that face away from the projector are painted too"},
            {"endless", "The projector has no front or back, and paints all along its axis"},
            {0},
        },
    .invariants = decal_invariants,
    .state_size = sizeof(Decals),
    .setup = setup,
    .draw = draw,
};
