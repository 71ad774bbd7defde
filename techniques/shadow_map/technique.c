// What the light cannot see is in shadow. So the scene's depth is drawn from the light, and each
// pixel compares its own depth from there with the map's. The map has texels of finite size, which
// shows as steps on a hard shadow's edge, and as acne where a sloping surface shadows itself.
//
// Percentage-closer filtering softens the edge by averaging many comparisons. A variance map keeps
// the mean and mean square of depth instead, which can be blurred once for all pixels. Farther from
// an edge than the filter reaches, all three must give what a ray to the light gives.
#include "shadow_map.h"

static void add(ShadowMap *s, GaMesh *mesh, GaPlacement placement, vec3s color) {
    s->objects[s->object_count++] = (GaObject){mesh, ga_place(placement), .color = color};
}

// A pergola, whose slats throw stripes over a ball, and a ring beside it.
static void build_scene(Ga *ga, ShadowMap *s) {
    add(s, ga_mesh_plane(ga, 1), (GaPlacement){.size = 15}, ga_vec3(0.62f, 0.55f, 0.44f));

    add(s, ga_mesh_sphere(ga, 32), (GaPlacement){{{-0.45f, 0.63f, 0.1f}}, .size = 0.65f},
        ga_vec3(0.08f, 0.3f, 0.8f));
    add(s, ga_mesh_torus(ga, 0.32f, 32),
        (GaPlacement){{{-0.9f, 0.5f, 2.05f}}, .size = 0.5f, .yaw = -50, .pitch = 45},
        ga_vec3(0.85f, 0.2f, 0.08f));
    GaMesh *box = ga_mesh_box(ga), *post = ga_mesh_cylinder(ga, 16);
    vec3s wood = {{0.5f, 0.27f, 0.1f}};
    for (int i = 0; i < 4; i++) {
        add(s, post,
            (GaPlacement){{{i & 1 ? 0.5f : -2.1f, 0.9f, i & 2 ? 1 : -1}},
                          .scale = {{0.14f, 0.95f, 0.14f}}},
            ga_vec3(0.8f, 0.77f, 0.7f));
        add(s, box, (GaPlacement){{{-2.0f + 0.8f * i, 1.99f, 0}}, .scale = {{0.17f, 0.04f, 1.4f}}},
            wood);
    }
    for (int z = -1; z <= 1; z += 2)
        add(s, box, (GaPlacement){{{-0.8f, 1.88f, z}}, .scale = {{1.6f, 0.08f, 0.16f}}}, wood);
}

static void place_light(Ga *ga, ShadowMap *s, int size) {
    bool spot = ga_param_is(ga, "light", "spot");
    vec3s toward = glms_vec3_normalize(ga_vec3(-0.58f, 0.8f, 0.16f)), centre = {{0, 0.6f, 0.1f}};
    GaCameraDesc desc = {glms_vec3_add(centre, glms_vec3_scale(toward, 6)),
                         centre,
                         .fov = 62,
                         .ortho_height = spot ? 0 : 6,
                         .near = 2,
                         .far = 14,
                         .width = size,
                         .height = size};
    s->light_camera = ga_camera(ga, desc);
    s->light = spot ? glms_vec4(desc.eye, 1) : glms_vec4(toward, 0);
    s->texel = 2 / (s->light_camera.projection.m00 * size);
}

static void setup(Ga *ga) {
    ShadowMap *s = ga_state(ga);
    int size = ga_param_int(ga, "size");
    bool variance = ga_param_is(ga, "filter", "variance"), hard = ga_param_is(ga, "filter", "hard");
    build_scene(ga, s);
    place_light(ga, s, size);
    s->radius = hard ? 0 : ga_param(ga, "radius");
    s->camera = ga_camera(
        ga, (GaCameraDesc){{{1.3f, 3.4f, 5.6f}}, {{-0.1f, 0.55f, 0.2f}}, .near = 1, .far = 40});
    s->sky = ga_program(ga, (GaProgramDesc){.fragment = "glassay/sky.frag"});
    s->caster = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "caster.frag"});
    s->receiver = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "receiver.frag",
                                                 .defines = variance ? "VARIANCE" : NULL});
    s->map = ga_target(ga, (GaTargetDesc){size, size, .color = {variance ? GL_RG32F : 0},
                                          .depth = GL_DEPTH_COMPONENT24});
    if (variance) {
        s->half_blurred = ga_target(ga, (GaTargetDesc){size, size, .color = {GL_RG32F}});
        s->blur = ga_program(ga, (GaProgramDesc){.fragment = "blur.frag"});
        return;
    }
    glBindTexture(GL_TEXTURE_2D, s->map->depth->id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void blur(Ga *ga, const ShadowMap *s, const GaTarget *from, const GaTarget *to,
                 vec2s direction) {
    ga_pass(ga, (GaPass){"blur", to, .keep = true});
    ga_use(ga, s->blur);
    ga_uniform_texture(ga, "source", from->color[0]);
    ga_uniform_vec2(ga, "direction", direction);
    ga_uniform_int(ga, "radius", s->radius);
    ga_draw_fullscreen(ga);
}

// The filter reaches this many texels sideways, where a sloping surface is nearer to the light.
static float normal_offset(Ga *ga, const ShadowMap *s) {
    if (ga_mutant(ga, "no_bias"))
        return 0;
    return ga_mutant(ga, "too_much_bias") ? 30 * s->texel : 1.4f * (s->radius + 1) * s->texel;
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const ShadowMap *s = ga_state(ga);
    ga_pass(ga,
            (GaPass){"map", s->map, .clear = {{14, 14 * 14}}, .depth_test = true, .cull = true});
    ga_use(ga, s->caster);
    ga_uniform_camera(ga, &s->light_camera);
    ga_draw_objects(ga, s->objects, s->object_count);
    if (s->blur) {
        blur(ga, s, s->map, s->half_blurred, ga_vec2(1, 0));
        blur(ga, s, s->half_blurred, s->map, ga_vec2(0, 1));
    }

    ga_pass(ga, (GaPass){"scene", .cull = true});
    ga_use(ga, s->sky);
    ga_uniform_camera(ga, &s->camera);
    ga_draw_fullscreen(ga);
    glEnable(GL_DEPTH_TEST);
    ga_use(ga, s->receiver);
    ga_uniform_camera(ga, &s->camera);
    ga_uniform_vec4(ga, "light", s->light);
    ga_uniform_mat4(ga, "light_view", s->light_camera.view);
    ga_uniform_mat4(ga, "light_projection", s->light_camera.projection);
    ga_uniform_texture(ga, "map", s->blur ? s->map->color[0] : s->map->depth);
    ga_uniform_int(ga, "radius", s->radius);
    ga_uniform_float(ga, "offset", normal_offset(ga, s));
    ga_uniform_int(ga, "show_visibility", ga_param_is(ga, "show", "visibility"));
    ga_draw_objects(ga, s->objects, s->object_count);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Shadow maps: hard, percentage-closer filtered, and variance",
    .params =
        (const GaParam[]){
            {"filter", GA_CHOICE, "How the map is read", .choices = "pcf hard variance"},
            {"light", GA_CHOICE, "An orthographic or a perspective map", .choices = "sun spot"},
            {"size", GA_INT, "Texels along the map's side", .value = 320, .min = 128, .max = 8192},
            {"radius", GA_INT, "Texels that the filter reaches each way", .value = 2, .min = 1,
             .max = 8},
            {"show", GA_CHOICE, "The lit scene, or the share of the light that arrives",
             .choices = "lit visibility"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_bias", "Surfaces shadow themselves: acne"},
            {"too_much_bias", "Shadows come loose from their casters"},
            {0},
        },
    .invariants = shadow_map_invariants,
    .state_size = sizeof(ShadowMap),
    .setup = setup,
    .draw = draw,
};
