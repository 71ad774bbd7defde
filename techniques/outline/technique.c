// Two ways to draw lines round things. In screen space, a pixel is inked where depth jumps, which
// is a silhouette, or where the normal turns sharply, which is a crease. With an inverted hull,
// each mesh is drawn again, a little larger, black and inside out, so that only a rim of it shows.
//
// Toon shading rounds the light to three tones. X-ray shading draws an object once more with the
// depth test reversed, which finds just the part that is hidden.
#include "outline.h"

static void build_scene(Ga *ga, Outline *o) {
    GaMesh *box = ga_mesh_box(ga), *cylinder = ga_mesh_cylinder(ga, 48);
    const struct {
        GaMesh *mesh;
        GaPlacement pose;
        vec3s color;
    } parts[OBJECTS] = {
        {cylinder, {{{0, -0.15f, 0}}, .scale = {{2.7f, 0.15f, 2.7f}}}, {{0.4f, 0.72f, 0.3f}}},
        {ga_mesh_torus(ga, 0.36f, 40),
         {{{-0.2f, 1.1f, -0.7f}}, .size = 0.85f, .yaw = -18, .pitch = 72},
         {{0.95f, 0.2f, 0.12f}}},
        {box, {{{-0.75f, 0.68f, 0.85f}}, {{0.62f, 0.7f, 0.5f}}, .yaw = 40}, {{1, 0.68f, 0.12f}}},
        {ga_mesh_sphere(ga, 36), {{{1.15f, 0.6f, 0.9f}}, .size = 0.62f}, {{0.15f, 0.45f, 0.95f}}},
        {cylinder, {{{-2, 0.85f, -0.5f}}, .scale = {{0.36f, 0.87f, 0.36f}}}, {{0.7f, 0.4f, 0.9f}}},
        {box, {{{1.8f, 0.3f, -0.6f}}, .size = 0.32f, .yaw = 30}, {{0.95f, 0.9f, 0.85f}}}};
    for (int i = 0; i < OBJECTS; i++)
        o->objects[i] = (GaObject){parts[i].mesh, ga_place(parts[i].pose), .color = parts[i].color};
}

static void setup(Ga *ga) {
    Outline *o = ga_state(ga);
    build_scene(ga, o);
    o->camera = ga_camera(
        ga, (GaCameraDesc){{{0.3f, 3.1f, 6.2f}}, {{0, 0.2f, 0}}, .fov = 42, .near = 1, .far = 20});
    o->surface = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag"});
    if (ga_param_is(ga, "method", "hull")) {
        // With a normal for each face, the hull would split open along every crease.
        o->hull = (GaObject){ga_weld_objects(ga, o->objects, OBJECTS), .model = GLMS_MAT4_IDENTITY};
        o->ink = ga_program(ga, (GaProgramDesc){"hull.vert", .fragment = "glassay/flat.frag"});
    } else if (!ga_param_is(ga, "method", "none")) {
        o->gbuffer = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8, GL_RGBA32F},
                                                  .share_depth = ga_screen(ga),
                                                  .filter = GL_NEAREST});
        o->ink = ga_program(ga, (GaProgramDesc){.fragment = "edges.frag"});
    }
    if (ga_param_bool(ga, "x_ray"))
        o->x_ray = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "x_ray.frag"});
}

static void ink_edges(Ga *ga, const Outline *o) {
    ga_pass(ga, (GaPass){"edges", .keep = true});
    ga_use(ga, o->ink);
    ga_uniform_texture(ga, "colors", o->gbuffer->color[0]);
    ga_uniform_texture(ga, "shapes", o->gbuffer->color[1]);
    ga_uniform_int(ga, "width", ga_param_int(ga, "line"));
    ga_uniform_int(ga, "creases", ga_param_is(ga, "method", "edges"));
    ga_uniform_int(ga, "first_difference", ga_mutant(ga, "first_difference"));
    ga_draw_fullscreen(ga);
}

static void ink_hull(Ga *ga, const Outline *o) {
    ga_pass(ga, (GaPass){"hull", .keep = true, .depth_test = true, .cull = true});
    glCullFace(ga_mutant(ga, "hull_outside") ? GL_BACK : GL_FRONT);
    ga_use(ga, o->ink);
    ga_uniform_camera(ga, &o->camera);
    float pixel = 2 / (o->camera.projection.m11 * o->camera.height);
    ga_uniform_float(ga, "swell", 2.5f * ga_param(ga, "line") * pixel);
    ga_draw_objects(ga, &o->hull, 1);
}

static void draw_x_ray(Ga *ga, const Outline *o) {
    ga_pass(ga, (GaPass){"x-ray", .keep = true, .depth_test = true, .cull = true});
    glDepthFunc(GL_GREATER);
    glDepthMask(false);
    glEnable(GL_STENCIL_TEST); // not where the ring hides only itself
    glStencilFunc(GL_NOTEQUAL, RING, 0xff);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    ga_use(ga, o->x_ray);
    ga_uniform_camera(ga, &o->camera);
    ga_draw_objects(ga, &o->objects[RING], 1);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Outline *o = ga_state(ga);
    bool paper = ga_param_is(ga, "shading", "paper");
    vec4s backdrop = paper ? ga_vec4(0.955f, 0.94f, 0.906f, 1) : ga_vec4(0.72f, 0.86f, 0.96f, 1);
    ga_pass(ga,
            (GaPass){"surfaces", o->gbuffer, .clear = backdrop, .depth_test = true, .cull = true});
    if (o->gbuffer)
        glClearBufferfv(GL_COLOR, 1, GLMS_VEC4_ZERO.raw);
    ga_use(ga, o->surface);
    ga_uniform_camera(ga, &o->camera);
    ga_uniform_int(ga, "paper", paper);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    for (int i = 0; i < OBJECTS; i++) {
        glStencilFunc(GL_ALWAYS, i, 0xff);
        ga_draw_objects(ga, &o->objects[i], 1);
    }
    if (o->gbuffer)
        ink_edges(ga, o);
    else if (o->ink)
        ink_hull(ga, o);
    if (o->x_ray)
        draw_x_ray(ga, o);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Outlines from depth and normals or an inverted hull, with toon and x-ray shading",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Lines from depth and normals, from depth alone, or from a hull",
             .choices = "edges depth hull none"},
            {"line", GA_INT, "Half the width of a line, in pixels", .value = 1, .min = 1, .max = 3},
            {"shading", GA_CHOICE, "Three tones, or blank paper", .choices = "toon paper"},
            {"x_ray", GA_BOOL, "The ring shows through what hides it", .value = false},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"first_difference", "Any change of depth counts as an edge, so slopes are inked"},
            {"hull_outside", "The hull's front faces are drawn, and cover the objects"},
            {0},
        },
    .invariants = outline_invariants,
    .state_size = sizeof(Outline),
    .setup = setup,
    .draw = draw,
};
