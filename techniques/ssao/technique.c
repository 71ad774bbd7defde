// Ambient light comes from all around, so less of it reaches a crease. Screen-space ambient
// occlusion asks the depth buffer how much: it looks at a spiral of nearby pixels, and counts those
// that rise above the surface and lie within a radius. A few taps are noisy, so neighbours use
// different spirals, and a blur that stays on one surface pools them.
//
// Nothing rises above a plane, so that stays fully open. Elsewhere the result is an estimate, which
// must rise and fall with the share of rays that escape on the CPU.
#include "ssao.h"

// The corner of a room, with steps. The floor alone fills the view.
static void build_scene(Ga *ga, Ssao *s) {
    GaMesh *box = ga_mesh_box(ga);
    const vec3s plaster = {{0.9f, 0.87f, 0.8f}}, stone = {{0.7f, 0.72f, 0.75f}};
    const struct {
        GaMesh *mesh;
        GaPlacement pose;
        vec3s color;
    } parts[MAX_OBJECTS] = {
        {ga_mesh_plane(ga, 1), {.size = 30}, {{0.8f, 0.74f, 0.65f}}},
        {box, {{{0, 1, -2.5f}}, .scale = {{9, 4, 0.5f}}}, plaster},
        {box, {{{-2.5f, 1, 0}}, .scale = {{0.5f, 4, 9}}}, plaster},
        {box, {{{-1.3f, 0, -1.2f}}, .scale = {{0.9f, 0.3f, 1.4f}}}, stone},
        {box, {{{-1.35f, 0, -1.5f}}, .scale = {{0.8f, 0.6f, 1.2f}}}, stone},
        {box, {{{-1.4f, 0, -1.8f}}, .scale = {{0.7f, 0.9f, 1}}}, stone},
        {ga_mesh_sphere(ga, 28), {{{0.5f, 0.53f, -1.3f}}, .size = 0.55f}, {{0.9f, 0.35f, 0.25f}}},
        {ga_mesh_torus(ga, 0.4f, 28),
         {{{0.9f, 0.17f, 0.4f}}, .size = 0.45f},
         {{0.3f, 0.55f, 0.9f}}},
        {box, {{{-1.2f, 0.29f, 1.3f}}, .size = 0.3f, .yaw = 25}, {{0.9f, 0.75f, 0.3f}}},
        {ga_mesh_cylinder(ga, 24),
         {{{1.8f, 0.69f, -1.6f}}, .scale = {{0.25f, 0.7f, 0.25f}}},
         stone},
    };
    s->object_count = ga_param_bool(ga, "bare") ? 1 : MAX_OBJECTS;
    for (int i = 0; i < s->object_count; i++)
        s->objects[i] = (GaObject){parts[i].mesh, ga_place(parts[i].pose), .color = parts[i].color};
    s->camera = ga_camera(ga, (GaCameraDesc){.eye = {{3, 3.3f, 3.9f}},
                                             .target = {{-0.3f, 0.2f, -0.4f}},
                                             .fov = 38,
                                             .near = 1,
                                             .far = 50});
}

static void setup(Ga *ga) {
    Ssao *s = ga_state(ga);
    build_scene(ga, s);
    s->surfaces = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8, GL_RGBA16F},
                                               .depth = GL_DEPTH_COMPONENT32F,
                                               .filter = GL_NEAREST});
    glBindTexture(GL_TEXTURE_2D, s->surfaces->depth->id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    s->sampled = ga_target(ga, (GaTargetDesc){.color = {GL_R8}, .filter = GL_NEAREST});
    s->blurred = ga_target(ga, (GaTargetDesc){.color = {GL_R8}, .filter = GL_NEAREST});
    s->geometry = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "geometry.frag"});
    s->occlusion = ga_program(ga, (GaProgramDesc){.fragment = "occlusion.frag"});
    s->blur = ga_program(ga, (GaProgramDesc){.fragment = "blur.frag"});
    s->compose = ga_program(ga, (GaProgramDesc){.fragment = "compose.frag"});
}

static void use_surfaces(Ga *ga, const Ssao *s, GaProgram *program) {
    ga_use(ga, program);
    ga_uniform_mat4(ga, "projection", s->camera.projection);
    ga_uniform_texture(ga, "depths", s->surfaces->depth);
    ga_uniform_texture(ga, "normals", s->surfaces->color[1]);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Ssao *s = ga_state(ga);
    ga_pass(ga, (GaPass){"geometry", s->surfaces, .depth_test = true, .cull = true});
    ga_use(ga, s->geometry);
    ga_uniform_camera(ga, &s->camera);
    ga_uniform_int(ga, "world_normals", ga_mutant(ga, "world_normals"));
    ga_draw_objects(ga, s->objects, s->object_count);

    ga_pass(ga, (GaPass){.name = "occlusion", s->sampled});
    use_surfaces(ga, s, s->occlusion);
    ga_uniform_int(ga, "taps", ga_param_int(ga, "taps"));
    ga_uniform_float(ga, "radius", ga_param(ga, "radius"));
    ga_uniform_int(ga, "range_check", !ga_mutant(ga, "no_range_check"));
    ga_draw_fullscreen(ga);

    bool blur = !ga_param_is(ga, "show", "sampled");
    if (blur) {
        ga_pass(ga, (GaPass){.name = "blur", s->blurred});
        use_surfaces(ga, s, s->blur);
        ga_uniform_texture(ga, "sampled", s->sampled->color[0]);
        ga_uniform_int(ga, "size", ga_mutant(ga, "small_blur") ? 2 : 4);
        ga_draw_fullscreen(ga);
    }

    ga_pass(ga, (GaPass){.name = "compose"});
    ga_use(ga, s->compose);
    ga_uniform_texture(ga, "lit", s->surfaces->color[0]);
    ga_uniform_texture(ga, "open", (blur ? s->blurred : s->sampled)->color[0]);
    ga_uniform_int(ga, "alone", !ga_param_is(ga, "show", "lit"));
    ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Ambient occlusion from the depth buffer, with a blur that keeps edges",
    .params =
        (const GaParam[]){
            {"show", GA_CHOICE, "The scene, or the occlusion before or after the blur",
             .choices = "lit sampled blurred"},
            {"taps", GA_INT, "Depth samples a pixel", .value = 12, .min = 4, .max = 256},
            {"radius", GA_FLOAT, "Within which a surface occludes", .value = 0.6, .min = 0.2,
             .max = 1},
            {"bare", GA_BOOL, "Nothing but the floor", .value = false},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"world_normals", "Normals are in world space, and positions in view space"},
            {"no_range_check", "A surface far in front occludes too, which draws halos"},
            {"small_blur", "The blur is smaller than the pattern of spirals"},
            {0},
        },
    .invariants = ssao_invariants,
    .state_size = sizeof(Ssao),
    .setup = setup,
    .draw = draw,
};
