// Haze scatters sunlight towards the eye, except where it lies in shadow, so beams show in the air.
// The radial method (Mitchell) stays on the screen: it draws the sun's glow with everything else in
// black, and smears that away from the sun. The shafts method marches each pixel's ray through the
// shadow map, so it works in depth, and with the sun out of view.
//
// Both are plain sums, which the CPU repeats, and both sum to nothing when a wall hides the sun.
#include "god_rays.h"

enum { SHADOW_SIZE = 512 };

// A wall with two rows of openings, and the sun behind it.
static void build_scene(Ga *ga, GodRays *g) {
    GaMesh *box = ga_mesh_box(ga);
    const vec3s stone = {{0.55f, 0.5f, 0.45f}};
    GaObject *next = g->objects;
    *next++ = (GaObject){
        ga_mesh_plane(ga, 1), ga_place((GaPlacement){.size = 12}), {{0.4f, 0.37f, 0.34f}}, 1};
    for (int i = 0; i < PILLARS; i++) {
        GaPlacement pose = {{{1.5f * i - 6.1f, 2.4f, -2}}, .scale = {{0.42f, 2.5f, 0.15f}}};
        *next++ = (GaObject){box, ga_place(pose), .color = stone};
    }
    const vec2s beams[] = {{{0.3f, 0.45f}}, {{2.6f, 0.2f}}, {{7, 2.7f}}}; // centre and half height
    for (int i = 0; i < GA_COUNT(beams); i++) {
        GaPlacement pose = {{{0, beams[i].x, -2}}, .scale = {{9, beams[i].y, 0.15f}}};
        *next++ = (GaObject){box, ga_place(pose), .color = stone};
    }
    *next++ = (GaObject){ga_mesh_sphere(ga, 24),
                         ga_place((GaPlacement){{{-1.3f, 0.55f, 0.6f}}, .size = 0.55f}),
                         .color = {{0.8f, 0.3f, 0.2f}}};
    if (ga_param_bool(ga, "hidden"))
        *next++ = (GaObject){box, ga_place((GaPlacement){{{0, 10, -4}}, .scale = {{30, 20, 0.5f}}}),
                             .color = {{0.25f, 0.3f, 0.4f}}};
    g->object_count = (int)(next - g->objects);
}

static void setup(Ga *ga) {
    GodRays *g = ga_state(ga);
    build_scene(ga, g);
    bool radial = ga_param_is(ga, "method", "radial");
    float bearing = glm_rad(ga_param(ga, "sun")), height = radial ? 0.22f : 0.5f;
    g->to_sun = glms_vec3_normalize(ga_vec3(sinf(bearing), height, -cosf(bearing)));
    g->tint = glms_vec3_scale(ga_vec3(1, 0.82f, 0.55f), ga_param(ga, "strength"));
    g->camera = ga_camera(
        ga, (GaCameraDesc){.eye = {{0.4f, 1.6f, 6}}, .target = {{0, 1.9f, 0}}, .near = 0.5f});
    const vec3s centre = {{0, 2, 0}};
    g->sun_camera =
        ga_camera(ga, (GaCameraDesc){glms_vec3_muladds(g->to_sun, 25, centre), centre,
                                     .ortho_height = 16, .far = 50, .width = 1, .height = 1});

    g->shadow =
        ga_target(ga, (GaTargetDesc){SHADOW_SIZE, SHADOW_SIZE, .depth = GL_DEPTH_COMPONENT24});
    GaTargetDesc small = {ga_groups(ga_width(ga), SHRINK), ga_groups(ga_height(ga), SHRINK),
                          .color = {GL_R16F}};
    g->source = ga_target(ga, small);
    g->rays = ga_target(ga, small);

    g->flat = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/flat.frag"});
    g->sky = ga_program(ga, (GaProgramDesc){.fragment = "sky.frag"});
    g->surface = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag"});
    g->gather = ga_program(ga, (GaProgramDesc){.fragment = radial ? "radial.frag" : "shafts.frag",
                                               .defines = ga_format(ga, "SHRINK=%d", SHRINK)});
    g->add = ga_program(ga, (GaProgramDesc){.fragment = "add.frag"});
}

// For the programs that include sun.glsl.
static void use_sun(Ga *ga, const GodRays *g, GaProgram *program) {
    ga_use(ga, program);
    ga_uniform_camera(ga, &g->camera);
    ga_uniform_vec3(ga, "to_sun", g->to_sun);
    ga_uniform_mat4(ga, "sun_matrix", glms_mat4_mul(g->sun_camera.projection, g->sun_camera.view));
    ga_uniform_texture(ga, "shadow", g->shadow->depth);
}

static void draw_sky(Ga *ga, const GodRays *g, bool glow_only) {
    use_sun(ga, g, g->sky);
    ga_uniform_int(ga, "glow_only", glow_only);
    ga_draw_fullscreen(ga);
}

static void draw_black(Ga *ga, const GodRays *g, const GaCamera *camera, int first) {
    ga_use(ga, g->flat);
    ga_uniform_camera(ga, camera);
    for (int i = first; i < g->object_count && !ga_mutant(ga, "no_occluders"); i++)
        ga_draw_objects(ga, &(GaObject){g->objects[i].mesh, .model = g->objects[i].model}, 1);
}

static void gather_radially(Ga *ga, const GodRays *g) {
    ga_pass(ga, (GaPass){"source", g->source, .cull = true});
    draw_sky(ga, g, true);
    draw_black(ga, g, &g->camera, 0);

    ga_pass(ga, (GaPass){.name = "radial", g->rays});
    ga_use(ga, g->gather);
    ga_uniform_texture(ga, "source", g->source->color[0]);
    // A direction is a point at infinity: w = 0.
    vec4s clip = glms_mat4_mulv(glms_mat4_mul(g->camera.projection, g->camera.view),
                                glms_vec4(g->to_sun, 0));
    float up = ga_mutant(ga, "flipped_sun") ? -0.5f : 0.5f;
    ga_uniform_vec2(ga, "sun_uv",
                    ga_vec2(0.5f + 0.5f * clip.x / clip.w, 0.5f + up * clip.y / clip.w));
}

static void gather_shafts(Ga *ga, const GodRays *g) {
    ga_pass(ga, (GaPass){.name = "shafts", g->rays});
    use_sun(ga, g, g->gather);
    ga_uniform_texture(ga, "depths", ga_screen(ga)->depth);
    ga_uniform_float(ga, "haze_depth", HAZE_DEPTH);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const GodRays *g = ga_state(ga);
    ga_pass(ga, (GaPass){"shadow", g->shadow, .depth_test = true, .cull = true});
    draw_black(ga, g, &g->sun_camera, 1); // the floor shades nothing

    ga_pass(ga, (GaPass){"scene", .cull = true});
    draw_sky(ga, g, false);
    glEnable(GL_DEPTH_TEST);
    use_sun(ga, g, g->surface);
    ga_draw_objects(ga, g->objects, g->object_count);
    if (ga_param(ga, "strength") == 0)
        return;

    if (ga_param_is(ga, "method", "radial"))
        gather_radially(ga, g);
    else
        gather_shafts(ga, g);
    ga_uniform_int(ga, "steps", ga_param_int(ga, "steps"));
    ga_draw_fullscreen(ga);

    ga_pass(ga, (GaPass){"add", .keep = true});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    ga_use(ga, g->add);
    ga_uniform_texture(ga, "rays", g->rays->color[0]);
    ga_uniform_vec3(ga, "tint", g->tint);
    ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Beams in haze, by a radial blur or by marching through a shadow map",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "How the beams are found", .choices = "radial shafts"},
            {"steps", GA_INT, "Samples along each line", .value = 32, .min = 16, .max = 1024},
            {"sun", GA_FLOAT, "Degrees that the sun stands to the right", .min = -25, .max = 25},
            {"strength", GA_FLOAT, "Of the beams", .value = 1, .max = 2},
            {"hidden", GA_BOOL, "A wall hides the sun", .value = false},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_occluders", "Nothing is drawn in front of the sun, so it shines through walls"},
            {"flipped_sun", "The sun's place on the screen is counted from the top"},
            {0},
        },
    .invariants = god_rays_invariants,
    .state_size = sizeof(GodRays),
    .setup = setup,
    .draw = draw,
};
