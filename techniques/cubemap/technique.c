// A cube map holds what is seen in every direction from one point, and is looked up by direction.
// A shiny surface reflects the eye's ray about its normal and looks that up, as if everything it
// reflects were infinitely far away. Reflection commutes with rotation, so the ray may be formed in
// world space or in view space, as long as the look-up is in the map's own.
//
// A static map is made once. A dynamic one is drawn each frame, by six cameras of 90 degrees at the
// shiny object's centre.
#include "cubemap.h"

// For each face: where it looks, and where its t axis points. GL lays faces out as if seen from
// outside with t downwards, so four of the cameras stand on their heads.
static const vec3s face_axes[FACES][2] = {
    {{{1, 0, 0}}, {{0, -1, 0}}},  {{{-1, 0, 0}}, {{0, -1, 0}}}, {{{0, 1, 0}}, {{0, 0, 1}}},
    {{{0, -1, 0}}, {{0, 0, -1}}}, {{{0, 0, 1}}, {{0, -1, 0}}},  {{{0, 0, -1}}, {{0, -1, 0}}}};

// Dusk over a lake among hills. The water repeats the sky, darker.
vec4s landscape_color(vec3s direction) {
    float height = fabsf(direction.y), turn = atan2f(direction.x, direction.z) / (2 * GLM_PIf);
    float sunward =
        glms_vec3_dot(ga_vec3(direction.x, height, direction.z), ga_vec3(-0.62f, 0.2f, -0.759f));
    vec3s low =
        glms_vec3_lerp(ga_vec3(0.8f, 0.62f, 0.72f), ga_vec3(1, 0.68f, 0.36f), (1 + sunward) / 2);
    vec3s color = glms_vec3_lerp(low, ga_vec3(0.2f, 0.4f, 0.76f), glm_smoothstep(0, 0.6f, height));
    float cloud =
        ga_noise(2.5f * direction.x / (height + 0.2f), 1.5f * direction.z / (height + 0.2f), 64);
    color =
        glms_vec3_lerp(color, ga_vec3(1, 0.9f, 0.84f), 0.75f * glm_smoothstep(0.5f, 0.95f, cloud));
    color =
        glms_vec3_lerp(color, ga_vec3(1, 0.98f, 0.85f), glm_smoothstep(0.99f, 0.9995f, sunward));
    if (height < 0.25f) {
        float ridge =
            0.01f + 0.09f * ga_noise(14 * turn, 0.5f, 14) + 0.05f * ga_noise(45 * turn, 3, 45);
        color = glms_vec3_lerp(ga_vec3(0.2f + height, 0.2f + 0.6f * height, 0.33f + height), color,
                               glm_smoothstep(-0.025f, 0.025f, height - ridge));
    }
    vec3s water = glms_vec3_mul(color, ga_vec3(0.55f, 0.66f, 0.7f));
    return glms_vec4(glms_vec3_lerp(water, color, glm_smoothstep(-0.05f, 0.02f, direction.y)), 1);
}

static vec4s landscape_texel(vec2s uv, int face, const void *data) {
    (void)data;
    vec3s forward = face_axes[face][0], t = face_axes[face][1], s = glms_vec3_cross(forward, t);
    vec3s aside = glms_vec3_add(glms_vec3_scale(s, 2 * uv.x - 1), glms_vec3_scale(t, 2 * uv.y - 1));
    return landscape_color(glms_vec3_normalize(glms_vec3_add(forward, aside)));
}

static void prepare_faces(Ga *ga, Cubemap *c) {
    int size = ga_param_int(ga, "size");
    c->surroundings = ga_texture(
        ga, (GaTextureDesc){size, .target = GL_TEXTURE_CUBE_MAP, .wrap = GL_CLAMP_TO_EDGE});
    for (int i = 0; i < FACES; i++) {
        vec3s up =
            ga_mutant(ga, "faces_upright") ? glms_vec3_negate(face_axes[i][1]) : face_axes[i][1];
        c->face_cameras[i] = ga_camera(ga, (GaCameraDesc){.target = face_axes[i][0],
                                                          .up = up,
                                                          .fov = 90,
                                                          .near = 0.5f,
                                                          .far = 10,
                                                          .width = size,
                                                          .height = size});
        c->faces[i] = ga_target(ga, (GaTargetDesc){size, size, .color = {GL_RGBA8},
                                                   .depth = GL_DEPTH_COMPONENT24,
                                                   .share_depth = c->faces[0]});
        glBindFramebuffer(GL_FRAMEBUFFER, c->faces[i]->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)i, c->surroundings->id, 0);
    }
    bool lit = ga_param_bool(ga, "lit");
    c->prop =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert",
                                       .fragment = lit ? "glassay/lit.frag" : "glassay/flat.frag"});
    GaMesh *shapes[] = {ga_mesh_sphere(ga, 20), ga_mesh_box(ga)};
    c->props[0] =
        (GaObject){ga_mesh_cylinder(ga, 48),
                   ga_place((GaPlacement){{{0, -1.15f, 0}}, .scale = {{2.6f, 0.1f, 2.6f}}}),
                   ga_vec3(0.6f, 0.56f, 0.5f), 1.5f};
    for (int i = 1; i < PROPS; i++)
        c->props[i] = (GaObject){shapes[i % 2],
                                 .color = glms_vec3_scale(ga_hue(i / (PROPS - 1.0f), 0.92f), 0.8f)};
    c->prop_count = PROPS;
}

static void setup(Ga *ga) {
    Cubemap *c = ga_state(ga);
    float orbit = glm_rad(ga_param(ga, "orbit"));
    c->camera = ga_camera(ga, (GaCameraDesc){{{3.5f * sinf(orbit), 0.45f, 3.5f * cosf(orbit)}},
                                             .fov = 58,
                                             .near = 0.5f,
                                             .far = 20});
    c->landscape =
        ga_texture(ga, (GaTextureDesc){96, .target = GL_TEXTURE_CUBE_MAP, .wrap = GL_CLAMP_TO_EDGE,
                                       .texel = landscape_texel});
    c->skybox = ga_program(ga, (GaProgramDesc){.fragment = "skybox.frag"});
    c->reflect = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "reflect.frag"});
    c->chrome[c->chrome_count++] =
        (GaObject){ga_mesh_sphere(ga, 48), GLMS_MAT4_IDENTITY, .color = {{0.95f, 0.95f, 0.95f}}};
    if (ga_param_bool(ga, "dynamic"))
        prepare_faces(ga, c);
    else
        c->chrome[c->chrome_count++] =
            (GaObject){ga_mesh_torus(ga, 0.11f, 48),
                       ga_place((GaPlacement){.size = 1.55f, .pitch = 14, .roll = 18}),
                       .color = {{1, 0.84f, 0.5f}}};
}

static void move_props(Cubemap *c, float time) {
    for (int i = 1; i < c->prop_count; i++) {
        float angle = time + 2 * GLM_PIf * (i + 0.75f) / (PROPS - 1);
        vec3s at = {{1.7f * sinf(angle), 0.45f * sinf(2 * angle + 1) - 0.1f, 1.7f * cosf(angle)}};
        c->props[i].model = ga_place(
            (GaPlacement){at, .size = i % 2 ? 0.2f : 0.28f, .yaw = glm_deg(angle), .pitch = 30});
    }
}

static void draw_surroundings(Ga *ga, const Cubemap *c, const GaCamera *camera) {
    ga_use(ga, c->skybox);
    ga_uniform_camera(ga, camera);
    ga_uniform_texture(ga, "environment", c->landscape);
    ga_draw_fullscreen(ga);
    glEnable(GL_DEPTH_TEST);
    if (!c->prop)
        return;
    ga_use(ga, c->prop);
    ga_uniform_camera(ga, camera);
    ga_draw_objects(ga, c->props, c->prop_count);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Cubemap *c = ga_state(ga);
    (ga_param_bool(ga, "seamless") ? glEnable : glDisable)(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    move_props(c, frame->time);
    for (int i = 0; i < FACES && c->surroundings; i++) {
        ga_pass(ga, (GaPass){"faces", c->faces[i], .cull = true});
        draw_surroundings(ga, c, &c->face_cameras[i]);
    }
    ga_pass(ga, (GaPass){"scene", .cull = true});
    draw_surroundings(ga, c, &c->camera);
    ga_use(ga, c->reflect);
    ga_uniform_camera(ga, &c->camera);
    ga_uniform_texture(ga, "environment", c->surroundings ? c->surroundings : c->landscape);
    ga_uniform_int(ga, "view_space", ga_param_is(ga, "space", "view"));
    ga_uniform_int(ga, "turn_back", !ga_mutant(ga, "view_space_lookup"));
    ga_draw_objects(ga, c->chrome, c->chrome_count);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Reflections from a cube map that is made once, or drawn every frame",
    .params =
        (const GaParam[]){
            {"dynamic", GA_BOOL, "Draw the map each frame, with moving objects in it",
             .value = false},
            {"space", GA_CHOICE, "Where the ray is reflected", .choices = "world view"},
            {"size", GA_INT, "Texels along a dynamic face", .value = 128, .min = 96, .max = 4096},
            {"orbit", GA_FLOAT, "Degrees that the camera has gone round", .value = 15},
            {"seamless", GA_BOOL, "Filter across the edges between faces", .value = false},
            {"lit", GA_BOOL, "Light the moving objects, or leave them flat", .value = true},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"view_space_lookup",
             "A view-space ray is not turned back, so reflections follow the camera"},
            {"faces_upright", "The faces' cameras stand upright, against GL's layout"},
            {0},
        },
    .invariants = cubemap_invariants,
    .state_size = sizeof(Cubemap),
    .setup = setup,
    .draw = draw,
};
