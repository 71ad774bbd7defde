// On a flat receiver, a shadow is the caster itself, flattened along the light's rays. For the
// plane P and the light L, both as 4-vectors, that is the matrix (P.L) I - L P^T. It serves a point
// light (w = 1) and a directional one (w = 0) alike.
//
// The flattened triangles overlap, and reach past the receiver's edge. So the receiver marks its
// visible pixels in the stencil buffer, and the first shadow fragment in each takes the mark away:
// no pixel darkens twice, none outside darkens at all, and no depth test is needed.
#include <glassay/glassay.h>

enum { MAX_OBJECTS = 2 + 32 };

typedef struct {
    GaCamera camera;
    GaObject objects[MAX_OBJECTS]; // the receiver, then the casters
    int object_count;
    GaObject table;
    vec4s plane, light;
    GaProgram *lit, *shadow;
} Planar;

static void build_scene(Ga *ga, Planar *p) {
    mat4s tilt = ga_place((GaPlacement){{{0, -0.2f, 0}}, .roll = ga_param(ga, "tilt")});
    p->objects[0] =
        (GaObject){ga_mesh_plane(ga, 1), ga_place((GaPlacement){.scale = {{3.2f, 1, 2.5f}}}),
                   .color = {{0.85f, 0.76f, 0.6f}}};
    p->objects[1] = (GaObject){
        ga_mesh_torus(ga, 0.26f, 32),
        ga_place((GaPlacement){{{-0.4f, 1.1f, 0}}, .size = 0.75f, .yaw = -50, .pitch = 50}),
        .color = {{0.8f, 0.14f, 0.08f}}};
    GaMesh *shapes[] = {ga_mesh_sphere(ga, 24), ga_mesh_box(ga), ga_mesh_cylinder(ga, 20)};
    const vec3s scales[] = {{{0.42f, 0.42f, 0.42f}}, {{0.32f, 0.32f, 0.32f}}, {{0.2f, 0.7f, 0.2f}}};
    int count = ga_param_int(ga, "casters");
    for (int i = 0; i < count; i++) {
        float angle = 2 * GLM_PIf * (i + 0.5f) / count;
        vec3s scale = scales[i % 3],
              at = {{2 * sinf(angle) - 0.3f, scale.y + 0.01f, 1.7f * cosf(angle)}};
        p->objects[2 + i] =
            (GaObject){shapes[i % 3], ga_place((GaPlacement){at, scale, .yaw = 35}),
                       .color = glms_vec3_scale(ga_hue(0.6f - 0.47f * i, 0.85f), 0.75f)};
    }
    p->object_count = 2 + count;
    for (int i = 0; i < p->object_count; i++)
        p->objects[i].model = glms_mat4_mul(tilt, p->objects[i].model);
    mat4s slab = ga_place((GaPlacement){{{0, -0.14f, 0}}, .scale = {{3.3f, 0.12f, 2.6f}}});
    p->table = (GaObject){shapes[1], glms_mat4_mul(tilt, slab), .color = {{0.25f, 0.12f, 0.05f}}};

    vec3s normal = glms_vec3(tilt.col[1]);
    p->plane = glms_vec4(normal, -glms_vec3_dot(normal, glms_vec3(tilt.col[3])));
    float elevation = glm_rad(ga_param(ga, "elevation"));
    vec3s toward = {{-cosf(elevation), sinf(elevation), 0}};
    p->light = ga_param_is(ga, "light", "point")
                   ? glms_vec4(glms_vec3_scale(toward, 3.8f / toward.y), 1)
                   : glms_vec4(toward, 0);
}

static void setup(Ga *ga) {
    Planar *p = ga_state(ga);
    build_scene(ga, p);
    p->camera = ga_camera(
        ga,
        (GaCameraDesc){{{0.3f, 5, 5.6f}}, {{0.1f, -0.3f, 0.2f}}, .fov = 42, .near = 1, .far = 30});

    p->lit = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/lit.frag"});
    p->shadow =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/flat.frag"});
}

static mat4s flatten(vec4s plane, vec4s light) {
    mat4s matrix;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            matrix.raw[column][row] =
                (row == column) * glms_vec4_dot(plane, light) - light.raw[row] * plane.raw[column];
    return matrix;
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Planar *p = ga_state(ga);
    ga_pass(ga, (GaPass){"scene", .clear = {{0.62f, 0.72f, 0.85f, 1}}, .depth_test = true,
                         .cull = true});
    ga_use(ga, p->lit);
    ga_uniform_camera(ga, &p->camera);
    ga_uniform_vec3(ga, "to_sun", glms_vec3(p->light));
    ga_draw_objects(ga, &p->table, 1);
    ga_draw_objects(ga, p->objects + 1, p->object_count - 1);
    glEnable(GL_STENCIL_TEST); // the receiver comes last, so only what is seen of it is marked
    glStencilFunc(GL_ALWAYS, 1, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    ga_draw_objects(ga, p->objects, 1);

    ga_pass(ga, (GaPass){"shadows", .keep = true});
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, ga_mutant(ga, "double_blend") ? GL_KEEP : GL_ZERO);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    vec4s light =
        glms_vec4(glms_vec3(p->light), ga_mutant(ga, "light_at_infinity") ? 0 : p->light.w);
    GaCamera flattened = p->camera;
    flattened.view = glms_mat4_mul(p->camera.view, flatten(p->plane, light));
    ga_use(ga, p->shadow);
    ga_uniform_camera(ga, &flattened);
    ga_uniform_float(ga, "alpha", ga_param(ga, "darkness"));
    ga_draw_objects(ga, p->objects + 1, p->object_count - 1);
}

// Red is how many times each pixel was darkened, judged by the picture without shadows.
static const GaImage *times_darkened(Ga *ga) {
    const GaImage *with = ga_picture(ga), *without = ga_picture(ga_variant(ga, "darkness=0"));
    GaImage *times = ga_image(ga, with->width, with->height);
    float once = logf(1 - ga_param(ga, "darkness"));
    for (int i = 0; i < with->width * with->height; i++)
        if (with->pixels[i].x != without->pixels[i].x)
            times->pixels[i].x = logf(with->pixels[i].x / without->pixels[i].x) / once;
    return times;
}

// The receiver is bright, so the blend's rounding is under a tenth of one darkening.
static const float rounding = 0.1f;

static void darkens_once(Ga *ga) {
    if (ga_param(ga, "darkness") < 0.2f)
        return; // too faint to count
    const GaImage *times = times_darkened(ga);
    float most = 0;
    for (int i = 0; i < times->width * times->height; i++)
        most = fmaxf(most, times->pixels[i].x);
    ga_expect_near(ga, "most times that a pixel is darkened", most, 1, rounding);
}

static bool cast_shadow_ray(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const Planar *p = ga_state(ga);
    GaHit hit = ga_ray_through(scene, &p->camera, x, y);
    *expected = ga_vec4(hit.object == 0 && ga_in_shadow(scene, hit, p->light), 0, 0, 0);
    return true;
}

static void rays_agree(Ga *ga) {
    const Planar *p = ga_state(ga);
    if (ga_param(ga, "darkness") >= 0.2f)
        ga_expect_predicted(ga, "shadows and shadow rays", times_darkened(ga),
                            (GaPrediction){cast_shadow_ray,
                                           ga_ray_scene(ga, p->objects, p->object_count), .step = 4,
                                           .levels = 255 * rounding, .edge = 1});
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Shadows flattened onto a plane by a matrix, and stencilled to darken once",
    .params =
        (const GaParam[]){
            {"light", GA_CHOICE, "The type of the light", .choices = "point directional"},
            {"elevation", GA_FLOAT, "The light's degrees above the horizon", .value = 52, .min = 25,
             .max = 90},
            {"tilt", GA_FLOAT, "Degrees that the receiver leans", .min = -5, .max = 15},
            {"casters", GA_INT, "Objects around the ring", .value = 5, .max = MAX_OBJECTS - 2},
            {"darkness", GA_FLOAT, "Opacity of the shadows", .value = 0.5, .max = 0.7},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"double_blend", "The stencil mark stays, so overlapping triangles darken again"},
            {"light_at_infinity", "A point light's w is left at 0"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"darkens_once", darkens_once, "No pixel darkens twice"},
            {"rays_agree", rays_agree,
             "Just those pixels darken where the receiver is hidden from the light"},
            {0},
        },
    .state_size = sizeof(Planar),
    .setup = setup,
    .draw = draw,
};
