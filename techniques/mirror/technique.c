// A flat mirror shows the scene reflected in its plane. For the plane n.p + d = 0, with n of unit
// length, a point p appears at p' = p - 2 (n.p + d) n. That is a matrix, so the reflection is the
// ordinary scene drawn through it, with two repairs: a reflection turns every triangle's winding
// round, and what stands behind the glass must be cut away, or it would come out in front.
//
// The stencil method draws the reflection straight into the mirror's pixels, and cuts with a clip
// plane. The texture method draws it aside, and cuts by tilting the near plane onto the glass.
#include "mirror.h"

static const vec4s sky = {{0.62f, 0.72f, 0.85f, 1}};

static void add(Mirror *m, GaMesh *mesh, GaPlacement placement, vec3s color, float checker) {
    m->objects[m->object_count++] = (GaObject){mesh, ga_place(placement), color, checker};
}

static void build_scene(Ga *ga, Mirror *m) {
    GaMesh *box = ga_mesh_box(ga), *sphere = ga_mesh_sphere(ga, 32), *quad = ga_mesh_plane(ga, 1);
    add(m, quad, (GaPlacement){.size = 6}, ga_vec3(0.55f, 0.52f, 0.47f), 1);
    add(m, sphere, (GaPlacement){{{-1.2f, 0.55f, 0.5f}}, .size = 0.55f}, ga_vec3(0.1f, 0.25f, 0.8f),
        0);
    add(m, box, (GaPlacement){{{1.25f, 0.41f, 0.1f}}, .size = 0.4f, .yaw = 25},
        ga_vec3(0.85f, 0.55f, 0.08f), 0);
    m->marker = ga_vec3(0.55f, 1.75f, 0.2f);
    if (ga_param_bool(ga, "marker"))
        add(m, sphere, (GaPlacement){m->marker, .size = 0.1f}, ga_vec3(0.9f, 0.04f, 0.04f), 0);
    if (ga_param_bool(ga, "behind"))
        add(m, ga_mesh_cylinder(ga, 24),
            (GaPlacement){{{-1.7f, 1.61f, -3.1f}}, .scale = {{0.35f, 1.6f, 0.35f}}},
            ga_vec3(0.1f, 0.6f, 0.15f), 0);

    // The quad faces +y, so a pitch of 90 degrees stands it up to face +z.
    float tilt = ga_param(ga, "tilt");
    GaPlacement pose = {{{0, 1.4f, -1.2f}}, {{2, 1, 1.2f}}, .yaw = tilt, .pitch = 90 + tilt / 2};
    m->glass = (GaObject){quad, ga_place(pose), .color = {{0.55f, 0.8f, 0.85f}}};
    mat4s border = ga_place((GaPlacement){{{0, -0.05f, 0}}, .scale = {{1.05f, 0.04f, 1.08f}}});
    m->frame =
        (GaObject){box, glms_mat4_mul(m->glass.model, border), .color = {{0.2f, 0.09f, 0.04f}}};
    vec3s normal = glms_vec3(m->glass.model.col[1]);
    m->plane = glms_vec4(normal, -glms_vec3_dot(normal, pose.at));
    if (ga_param_bool(ga, "through"))
        add(m, ga_mesh_torus(ga, 0.25f, 40),
            (GaPlacement){{{-0.5f, 1.6f, -1.05f}}, .size = 0.6f, .pitch = 25, .roll = 30},
            ga_vec3(0.7f, 0.12f, 0.5f), 0);
}

static void setup(Ga *ga) {
    Mirror *m = ga_state(ga);
    build_scene(ga, m);
    m->camera = ga_camera(
        ga, (GaCameraDesc){.eye = {{2.6f, 2.6f, 5}}, .target = {{0, 1.1f, -0.6f}}, .far = 30});
    const char *shading = ga_param_is(ga, "shade", "lit") ? "glassay/lit.frag" : "position.frag";
    m->surface = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = shading});
    m->flat = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/flat.frag"});
    if (ga_param_is(ga, "method", "texture")) {
        m->screen_texture =
            ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "screen_texture.frag"});
        m->reflection =
            ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8}, .depth = GL_DEPTH_COMPONENT24});
    }
}

static GaCamera reflected_camera(Ga *ga, const Mirror *m) {
    vec3s n = glms_vec3(m->plane);
    float d = ga_mutant(ga, "wrong_sign") ? -m->plane.w : m->plane.w;
    mat4s reflect = GLMS_MAT4_IDENTITY;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            reflect.raw[column][row] -= 2 * n.raw[row] * (column < 3 ? n.raw[column] : d);
    GaCamera camera = m->camera;
    camera.view = glms_mat4_mul(camera.view, reflect);
    camera.eye = ga_transform(reflect, camera.eye);
    return camera;
}

// Lengyel's oblique frustum. The near plane is row 4 + row 3 of the projection, so row 3 is
// replaced to make that the glass, scaled so that the far plane still holds the farthest corner.
static void tilt_near_plane(GaCamera *camera, vec4s plane) {
    vec4s in_view = glms_mat4_mulv(glms_mat4_transpose(glms_mat4_inv(camera->view)), plane);
    vec4s corner = glms_mat4_mulv(glms_mat4_inv(camera->projection),
                                  ga_vec4(copysignf(1, in_view.x), copysignf(1, in_view.y), 1, 1));
    vec4s scaled = glms_vec4_scale(in_view, 2 / glms_vec4_dot(in_view, corner));
    for (int column = 0; column < 4; column++)
        camera->projection.raw[column][2] = scaled.raw[column] - camera->projection.raw[column][3];
}

static void draw_objects(Ga *ga, const Mirror *m, const GaCamera *camera, vec4s clip_plane) {
    ga_use(ga, m->surface);
    ga_uniform_camera(ga, camera);
    ga_uniform_vec4(ga, "clip_plane", clip_plane);
    ga_draw_objects(ga, m->objects, m->object_count);
}

static void draw_reflected(Ga *ga, const Mirror *m, bool oblique) {
    GaCamera camera = reflected_camera(ga, m);
    bool cut = !ga_mutant(ga, "no_clip"), clip = cut && !oblique;
    if (cut && oblique)
        tilt_near_plane(&camera, m->plane);
    if (clip)
        glEnable(GL_CLIP_DISTANCE0);
    glFrontFace(ga_mutant(ga, "same_winding") ? GL_CCW : GL_CW);
    draw_objects(ga, m, &camera, clip ? m->plane : GLMS_VEC4_ZERO);
}

static void draw_glass(Ga *ga, const Mirror *m, vec3s color, float alpha) {
    ga_use(ga, m->flat);
    ga_uniform_camera(ga, &m->camera);
    ga_uniform_float(ga, "alpha", alpha);
    ga_draw_objects(ga, &(GaObject){m->glass.mesh, m->glass.model, .color = color}, 1);
}

// The mirror's visible pixels are those with stencil 1.
static void stencil(GLenum test, GLenum on_pass) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(test, 1, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, on_pass);
}

static void reflect_with_stencil(Ga *ga, const Mirror *m) {
    ga_pass(ga, (GaPass){"mask", .keep = true, .depth_test = true});
    stencil(GL_ALWAYS, GL_REPLACE);
    draw_glass(ga, m, glms_vec3(sky), 1);
    // The reflection lies beyond the glass, so depth there goes back to the far plane.
    stencil(GL_EQUAL, GL_KEEP);
    glDepthFunc(GL_ALWAYS);
    glDepthRange(1, 1);
    draw_glass(ga, m, glms_vec3(sky), 1);

    ga_pass(ga, (GaPass){"reflection", .keep = true, .depth_test = true, .cull = true});
    stencil(GL_EQUAL, GL_KEEP);
    draw_reflected(ga, m, false);
}

static void reflect_with_texture(Ga *ga, const Mirror *m) {
    ga_pass(ga,
            (GaPass){"reflection", m->reflection, .clear = sky, .depth_test = true, .cull = true});
    draw_reflected(ga, m, true);

    ga_pass(ga, (GaPass){"mirror", .keep = true, .depth_test = true});
    stencil(GL_ALWAYS, GL_REPLACE);
    ga_use(ga, m->screen_texture);
    ga_uniform_camera(ga, &m->camera);
    ga_uniform_texture(ga, "reflection", m->reflection->color[0]);
    ga_draw_objects(ga, &m->glass, 1);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Mirror *m = ga_state(ga);
    ga_pass(ga, (GaPass){"scene", .clear = sky, .depth_test = true, .cull = true});
    draw_objects(ga, m, &m->camera, GLMS_VEC4_ZERO);
    ga_draw_objects(ga, &m->frame, 1);
    if (ga_param_is(ga, "method", "none"))
        return;
    if (ga_param_is(ga, "method", "stencil"))
        reflect_with_stencil(ga, m);
    else
        reflect_with_texture(ga, m);

    ga_pass(ga, (GaPass){"glass", .keep = true});
    stencil(GL_EQUAL, GL_KEEP);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_glass(ga, m, m->glass.color, ga_param(ga, "tint"));
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Reflection in any plane, through the stencil buffer or a texture",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "How the reflection is drawn", .choices = "stencil texture none"},
            {"tilt", GA_FLOAT, "Degrees that the mirror is turned", .min = -30, .max = 30},
            {"tint", GA_FLOAT, "Opacity of the glass", .value = 0.15, .max = 0.5},
            {"through", GA_BOOL, "A ring passes through the glass", .value = false},
            {"behind", GA_BOOL, "A column stands behind the mirror", .value = true},
            {"marker", GA_BOOL, "A small red ball floats in front", .value = true},
            {"shade", GA_CHOICE, "Light the surfaces, or show their world positions",
             .choices = "lit position"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"same_winding", "The winding is not reversed, so culling removes the fronts"},
            {"wrong_sign", "The plane's d has the wrong sign"},
            {"no_clip", "What is behind the glass is not cut away"},
            {0},
        },
    .invariants = mirror_invariants,
    .state_size = sizeof(Mirror),
    .setup = setup,
    .draw = draw,
};
