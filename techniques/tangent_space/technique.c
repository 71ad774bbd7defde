// A normal map stores normals in the frame of its own texture: x along u, y along v, and z out of
// the surface. To use it on a mesh, each vertex needs that frame. ga_mesh_compute_tangents() solves
// each triangle's edges for the directions of u and v, sums them at the vertices, makes the tangent
// orthogonal to the normal, and keeps a sign for whether the texture is mirrored there.
//
// Tangents lie in the surface, so they follow the model matrix; normals follow its inverse
// transpose. The frame is orthonormal, and lighting depends only on angles, so it is the same
// whether the normal is carried out to the light or the light is carried in to the normal.
#include "tangent_space.h"

static void setup(Ga *ga) {
    Bricks *b = ga_state(ga);
    build_scene(ga, b);
    b->camera = ga_camera(
        ga,
        (GaCameraDesc){{{0.7f, 2.1f, 4.2f}}, {{0.2f, 0.8f, 0}}, .fov = 42, .near = 1, .far = 20});
    mat4s roll = ga_place((GaPlacement){.roll = ga_param(ga, "roll")});
    b->camera.view = glms_mat4_mul(roll, b->camera.view);
    b->program = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "bricks.frag"});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Bricks *b = ga_state(ga);
    ga_pass(ga, (GaPass){"bricks", .clear = {{0, 0, 0, 1}}, .depth_test = true, .cull = true});
    ga_use(ga, b->program);
    ga_uniform_camera(ga, &b->camera);
    ga_uniform_texture(ga, "albedo_map", b->albedo);
    ga_uniform_texture(ga, "relief_map", b->relief);
    ga_uniform_vec3(ga, "lamp", ga_vec3(-0.9f, 3, 1.2f));
    ga_uniform_int(ga, "mapping", ga_param_int(ga, "mapping"));
    ga_uniform_int(ga, "space", ga_param_int(ga, "space"));
    ga_uniform_float(ga, "depth", RELIEF_DEPTH * ga_param(ga, "bump"));
    ga_uniform_int(ga, "show_normals", ga_param_is(ga, "show", "normals"));
    ga_uniform_int(ga, "transposed", ga_mutant(ga, "transposed_tbn"));
    ga_uniform_int(ga, "one_handed", ga_mutant(ga, "no_handedness"));
    ga_draw_objects(ga, b->objects, OBJECTS);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Normal and parallax mapping, with tangent frames computed from any mesh's UVs",
    .params =
        (const GaParam[]){
            {"mapping", GA_CHOICE, "What the relief map does", .choices = "normal parallax none"},
            {"space", GA_CHOICE, "Where the lighting is done", .choices = "view world tangent"},
            {"uvs", GA_CHOICE, "The texture's layout", .choices = "plain mirrored degenerate"},
            {"bump", GA_FLOAT, "Strength of the relief; 0 is a flat map", .value = 1, .max = 1.5},
            {"stretch", GA_FLOAT, "Non-uniform scale of the objects", .value = 1, .min = 0.5,
             .max = 2},
            {"roll", GA_FLOAT, "Degrees that the camera is rolled", .value = 0},
            {"show", GA_CHOICE, "The lit scene, or its world normals", .choices = "lit normals"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"transposed_tbn", "The view-space frame is transposed, which hardly shows on a wall "
                               "that faces the camera"},
            {"no_handedness", "The bitangent is always cross(normal, tangent)"},
            {0},
        },
    .invariants = tangent_invariants,
    .state_size = sizeof(Bricks),
    .setup = setup,
    .draw = draw,
};
