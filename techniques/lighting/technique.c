// Light that meets a surface at an angle is spread by n.l (Lambert). Part is scattered evenly, and
// part is mirrored by tiny facets whose normals lie near the half vector h between light and eye
// (Blinn-Phong). Their share is (n.h)^m, times (m + 8) / 8 so that a smaller highlight is brighter
// by about as much. Each facet mirrors more at a grazing angle: R0 + (1 - R0)(1 - h.l)^5 (Schlick).
//
// A directional light is the same everywhere, a point light fades to nothing at its range, and a
// spot light also fades away from its axis. A pixel depends only on its point and normal, which a
// ray finds too, so the CPU can work out every pixel.
#include "lighting.h"

static void build_scene(Ga *ga, Lighting *l) {
    GaMesh *sphere = ga_mesh_sphere(ga, 32);
    const vec3s plastic = {{0.04f, 0.04f, 0.04f}}, gold = {{1, 0.71f, 0.29f}};
    const struct {
        GaMesh *mesh;
        GaPlacement pose;
        vec3s color;
        Material material;
    } parts[OBJECTS] = {
        {ga_mesh_cylinder(ga, 48),
         {{{0, -0.1f, 0}}, .scale = {{3.3f, 0.1f, 3.3f}}},
         {{0.35f, 0.35f, 0.37f}},
         {plastic, 24}},
        {sphere, {{{-1.6f, 0.6f, 0.7f}}, .size = 0.6f}, {{0.6f, 0.05f, 0.04f}}, {plastic, 128}},
        {sphere,
         {{{0, 0.9f, -0.2f}}, .scale = {{0.65f, 0.9f, 0.65f}}},
         {{0.2f, 0.12f, 0.02f}},
         {gold, 16}},
        {ga_mesh_torus(ga, 0.4f, 32),
         {{{1.3f, 0.23f, 1.3f}}, .size = 0.55f},
         {{0.04f, 0.2f, 0.6f}},
         {plastic, 64}},
        {ga_mesh_box(ga),
         {{{1.7f, 0.49f, -0.9f}}, .size = 0.5f, .yaw = 30},
         {{0.1f, 0.45f, 0.15f}},
         {plastic, 8}},
        {ga_mesh_cylinder(ga, 32),
         {{{-1.4f, 0.79f, -1.4f}}, .scale = {{0.4f, 0.8f, 0.4f}}},
         {{0.7f, 0.7f, 0.65f}},
         {plastic, 32}},
    };
    for (int i = 0; i < OBJECTS; i++) {
        l->objects[i] = (GaObject){parts[i].mesh, ga_place(parts[i].pose), .color = parts[i].color};
        l->materials[i] = parts[i].material;
        l->materials[i].shininess *= ga_param(ga, "gloss");
    }
}

// On a ring above the scene, aimed at a smaller ring. The second stands behind, for Fresnel.
static Light place_light(int index, int count, LightType type) {
    float angle = 0.9f + 2.4f * index, height = type == SPOT ? 3.6f : 2.2f - 0.5f * (index % 2);
    vec3s position = ga_vec3(2.3f * sinf(angle), height, 2.3f * cosf(angle));
    vec3s aim = ga_vec3(0.45f * position.x, 0, 0.45f * position.z);
    if (type == DIRECTIONAL)
        aim = GLMS_VEC3_ZERO;
    const float strengths[] = {[DIRECTIONAL] = 1.4f, [POINT] = 4, [SPOT] = 8};
    vec3s tint = ga_hue(0.1f + 0.47f * index, index ? 0.55f : 0.2f);
    return (Light){
        glms_vec3_scale(tint, strengths[type] / count),    type, position, type == SPOT ? 9 : 4.5f,
        glms_vec3_normalize(glms_vec3_sub(aim, position)), 32};
}

static void setup(Ga *ga) {
    Lighting *l = ga_state(ga);
    build_scene(ga, l);
    l->camera = ga_camera(
        ga,
        (GaCameraDesc){.eye = {{0, 2.9f, 6.2f}}, .target = {{0, 0.1f, 0}}, .fov = 40, .near = 1});
    l->ambient = ga_vec3(0.04f, 0.045f, 0.06f);
    l->light_count = ga_param_int(ga, "lights");
    int type = ga_param_int(ga, "type");
    for (int i = 0; i < l->light_count; i++)
        l->lights[i] = place_light(i, l->light_count, (LightType)(type > SPOT ? i % 3 : type));
    l->light_buffer = ga_buffer(ga, GL_UNIFORM_BUFFER, sizeof l->lights, l->lights, GL_STATIC_DRAW);
    l->program =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag",
                                       .defines = ga_format(ga, "MAX_LIGHTS=%d", MAX_LIGHTS)});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Lighting *l = ga_state(ga);
    ga_pass(ga, (GaPass){"scene", .clear = {{0.08f, 0.09f, 0.12f, 1}}, .depth_test = true,
                         .cull = true});
    ga_use(ga, l->program);
    ga_uniform_camera(ga, &l->camera);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, l->light_buffer);
    ga_uniform_int(ga, "light_count", l->light_count);
    ga_uniform_vec3(ga, "ambient", l->ambient);
    ga_uniform_int(ga, "specular", ga_param_is(ga, "model", "blinn_phong"));
    ga_uniform_int(ga, "renormalise", !ga_mutant(ga, "raw_normal"));
    ga_uniform_int(ga, "normalised_lobe", !ga_mutant(ga, "no_normalisation"));
    ga_uniform_int(ga, "fresnel", !ga_mutant(ga, "no_fresnel"));
    for (int i = 0; i < OBJECTS; i++) {
        ga_uniform_vec3(ga, "reflectance", l->materials[i].reflectance);
        ga_uniform_float(ga, "shininess", l->materials[i].shininess);
        ga_draw_objects(ga, &l->objects[i], 1);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Lambert and Blinn-Phong with Fresnel, under directional, point and spot lights",
    .params =
        (const GaParam[]){
            {"model", GA_CHOICE, "With or without highlights", .choices = "blinn_phong lambert"},
            {"type", GA_CHOICE, "Of the lights", .choices = "directional point spot mixed"},
            {"lights", GA_INT, "How many share the light", .value = 3, .min = 1, .max = MAX_LIGHTS},
            {"gloss", GA_FLOAT, "Multiplies each exponent m", .value = 1, .min = 0.25, .max = 4},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"raw_normal", "The interpolated normal is not brought back to unit length"},
            {"no_normalisation", "The factor (m + 8) / 8 is left out"},
            {"no_fresnel", "Reflectance does not rise at grazing angles"},
            {0},
        },
    .invariants = lighting_invariants,
    .state_size = sizeof(Lighting),
    .setup = setup,
    .draw = draw,
};
