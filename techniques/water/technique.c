// Water shows two scenes at once: what is above it, mirrored, and what is below it, seemingly
// raised to 1/n of its depth by refraction. Each is drawn aside with the other half clipped away.
// The surface then mixes the two by Fresnel's equations, which favour the reflection at grazing
// angles, and lets the slope of its waves shift where it reads them.
//
// With no waves nothing shifts, so the reflection must be exactly that of a mirror.
#include "water.h"

static void add(Water *w, GaMesh *mesh, GaPlacement placement, vec3s color) {
    w->objects[w->object_count++] = (GaObject){mesh, ga_place(placement), .color = color};
}

// A colonnade standing in a tiled pool, a buoy, and a sunken ring.
static void build_scene(Ga *ga, Water *w) {
    GaMesh *plane = ga_mesh_plane(ga, 1), *box = ga_mesh_box(ga),
           *column = ga_mesh_cylinder(ga, 20);
    vec3s marble = {{0.85f, 0.76f, 0.6f}};
    add(w, plane, (GaPlacement){{{0, -0.8f, 0}}, .size = 8}, ga_vec3(0.2f, 0.24f, 0.24f));
    w->objects[0].checker = 2;
    add(w, ga_mesh_sphere(ga, 32), (GaPlacement){{{1.25f, 0.25f, 0.6f}}, .size = 0.55f},
        ga_vec3(0.85f, 0.1f, 0.05f));
    add(w, ga_mesh_torus(ga, 0.3f, 28),
        (GaPlacement){{{-0.2f, -0.55f, 2.6f}}, .size = 0.5f, .pitch = 15}, ga_vec3(1, 0.7f, 0.1f));
    for (int i = 0; i < 5; i++) {
        vec3s at = {{-2.1f + 1.05f * i, 0.4f, 0.4f - 1.15f * i}};
        add(w, column, (GaPlacement){at, .scale = {{0.2f, 1.25f, 0.2f}}}, marble);
        at.y = 1.68f;
        add(w, box, (GaPlacement){at, {{0.29f, 0.06f, 0.29f}}, .yaw = 47.6f}, marble);
    }
    add(w, box, (GaPlacement){{{0, 1.86f, -1.9f}}, {{3.55f, 0.13f, 0.24f}}, .yaw = 47.6f},
        ga_vec3(0.7f, 0.33f, 0.16f));
    w->surface = (GaObject){plane, .model = ga_place((GaPlacement){.size = 60})};
}

static void setup(Ga *ga) {
    Water *w = ga_state(ga);
    build_scene(ga, w);
    w->camera = ga_camera(
        ga, (GaCameraDesc){{{0.2f, 1.05f, 6.2f}}, {{0, 0.25f, 0}}, .near = 1, .far = 100});
    GaTargetDesc desc = {.color = {GL_RGBA8}, .depth = GL_DEPTH_COMPONENT24};
    desc.share_depth = w->reflection = ga_target(ga, desc);
    w->refraction = ga_target(ga, desc);
    w->sky = ga_program(ga, (GaProgramDesc){.fragment = "glassay/sky.frag"});
    w->scenery = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "scenery.frag"});
    w->water = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "water.frag",
                                              .defines = ga_format(ga, "WAVES=%d", WAVES)});
}

// Shorter waves are slower, as on deep water, and all are equally steep.
static void move_waves(Water *w, float strength, float time) {
    for (int i = 0; i < WAVES; i++) {
        float k = 4 * powf(1.38f, i), heading = 1.9f + 2.4f * i;
        w->waves[i] = ga_vec4(k * cosf(heading), k * sinf(heading), -sqrtf(9.81f * k) * time,
                              0.028f * strength / k);
    }
}

// The scene scaled in y, keeping what lies on one side of the water: 1 is above and -1 below.
static void draw_scenery(Ga *ga, const Water *w, float scale, float side) {
    GaCamera camera = w->camera;
    camera.view = glms_scale(camera.view, ga_vec3(1, scale, 1));
    camera.eye.y /= scale;
    if (side > 0) {
        ga_use(ga, w->sky);
        ga_uniform_camera(ga, &camera);
        ga_draw_fullscreen(ga);
    }
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CLIP_DISTANCE0);
    glFrontFace(scale < 0 ? GL_CW : GL_CCW);
    ga_use(ga, w->scenery);
    ga_uniform_camera(ga, &camera);
    ga_uniform_int(ga, "show_position", ga_param_is(ga, "shade", "position"));
    // A little is kept past the surface, for a wave to shift into view.
    float spare = ga_mutant(ga, "no_clip") ? 10 : 0.03f * ga_param(ga, "waves");
    ga_uniform_vec4(ga, "clip_plane", ga_vec4(0, side, 0, spare));
    ga_draw_objects(ga, w->objects, w->object_count);
    glDisable(GL_CLIP_DISTANCE0);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Water *w = ga_state(ga);
    move_waves(w, ga_param(ga, "waves"), frame->time);
    ga_pass(ga, (GaPass){"reflection", w->reflection, .cull = true});
    draw_scenery(ga, w, -1, 1);
    ga_pass(ga,
            (GaPass){"refraction", w->refraction, .clear = {{0, 0.19f, 0.272f, 1}}, .cull = true});
    draw_scenery(ga, w, 1 / WATER_INDEX, -1);
    ga_pass(ga, (GaPass){"scene", .cull = true});
    draw_scenery(ga, w, 1, 1);

    ga_pass(ga, (GaPass){"water", .keep = true, .depth_test = true});
    ga_use(ga, w->water);
    ga_uniform_camera(ga, &w->camera);
    ga_uniform_texture(ga, "reflection", w->reflection->color[0]);
    ga_uniform_texture(ga, "refraction", w->refraction->color[0]);
    glUniform4fv(ga_uniform(ga, "waves"), WAVES, w->waves[0].raw);
    ga_uniform_float(ga, "index", ga_mutant(ga, "inverse_index") ? 1 / WATER_INDEX : WATER_INDEX);
    ga_uniform_int(ga, "show", ga_param_int(ga, "show"));
    ga_draw_objects(ga, &w->surface, 1);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Water: reflection and refraction, mixed by Fresnel's equations and rippled",
    .params =
        (const GaParam[]){
            {"waves", GA_FLOAT, "Steepness of the waves; 0 is still water", .value = 1, .max = 3},
            {"show", GA_CHOICE, "The water, or one of its terms",
             .choices = "all reflection refraction fresnel"},
            {"shade", GA_CHOICE, "Light the scenery, or show its world positions",
             .choices = "lit position"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_clip", "What is under water is not cut from the reflection"},
            {"inverse_index", "Fresnel's equations are given the index from water to air"},
            {0},
        },
    .invariants = water_invariants,
    .state_size = sizeof(Water),
    .setup = setup,
    .draw = draw,
};
