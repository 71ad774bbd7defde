// Hardware tessellation. The application draws coarse patches. A control shader says how finely to
// cut each edge and the inside, the fixed tessellator cuts a unit square or triangle accordingly,
// and an evaluation shader moves each new vertex onto the true surface.
//
// Neighbouring patches never see each other. They meet without a crack only because each works out
// the level of their common edge, and the curve along it, from that edge's own data.
#include "tessellation.h"

// Rows run along +x and follow each other towards -z, so that the front faces up.
static GaMesh *control_grid(Ga *ga, int side, int indices) {
    GaMesh *mesh = ga_mesh(ga, side * side, indices);
    for (int i = 0; i < side * side; i++) {
        int column = i % side, row = i / side;
        mesh->vertices[i].position = ga_vec3(HALF_SIDE * (2.0f * column / (side - 1) - 1), 0.6f,
                                             HALF_SIDE * (1 - 2.0f * row / (side - 1)));
    }
    return mesh;
}

static GaMesh *quad_patches(Ga *ga, int across) {
    GaMesh *mesh = control_grid(ga, across + 1, 4 * across * across);
    for (int i = 0; i < mesh->index_count; i++) {
        int column = i / 4 % across + i % 2, row = i / 4 / across + i / 2 % 2;
        mesh->indices[i] = (uint32_t)(row * (across + 1) + column);
    }
    return mesh;
}

static GaMesh *bezier_patch(Ga *ga) {
    static const float heights[16] = {0.1f, 1.3f, -0.2f, 0.3f, 0.5f, 2.6f, -0.9f, 0.8f,
                                      0.3f, 0.2f, 1.2f,  0.5f, 1.4f, 0.9f, 2.6f,  1.2f};
    GaMesh *mesh = control_grid(ga, 4, 16);
    for (uint32_t i = 0; i < 16; i++) {
        mesh->vertices[i].position.y = heights[i];
        mesh->indices[i] = i;
    }
    return mesh;
}

static GaMesh *placed(GaMesh *mesh, GaPlacement placement) {
    placement.at.y = CENTRE_HEIGHT;
    mat4s model = ga_place(placement);
    for (GaVertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        v->position = ga_transform(model, v->position);
        v->normal = glms_vec3_normalize(glms_mat4_mulv3(model, v->normal, 0));
    }
    return mesh;
}

static GaMesh *make_patches(Ga *ga, Shape shape) {
    int across = ga_param_int(ga, "patches");
    if (shape == HILLS)
        return quad_patches(ga, across);
    if (shape == SPHERE)
        return placed(ga_mesh_icosahedron(ga), (GaPlacement){.size = RADIUS, .yaw = 20});
    if (shape == BEZIER)
        return bezier_patch(ga);
    return placed(ga_mesh_torus(ga, 0.4f, 8 + across / 2), (GaPlacement){.pitch = 50});
}

static void setup(Ga *ga) {
    static const struct {
        const char *shader;
        int points;
        vec3s color;
    } shapes[] = {[HILLS] = {"hills.tese", 4, {{0.25f, 0.55f, 0.15f}}},
                  [SPHERE] = {"sphere.tese", 3, {{0.85f, 0.4f, 0.1f}}},
                  [BEZIER] = {"bezier.tese", 16, {{0.2f, 0.4f, 0.85f}}},
                  [PN] = {"pn.tese", 3, {{0.75f, 0.15f, 0.3f}}}};
    static const char *const spacings[] = {"equal", "fractional_odd", "fractional_even"};
    Tessellation *t = ga_state(ga);
    t->shape = (Shape)ga_param_int(ga, "shape");
    t->patch_size = shapes[t->shape].points;
    t->color = shapes[t->shape].color;
    t->patches = make_patches(ga, t->shape);
    bool solid = t->patch_size == 3;
    t->stage =
        ga_stage(ga, (GaCameraDesc){.eye = {{1.1f, solid ? 2.6f : 3.5f, solid ? 3.7f : 4.8f}},
                                    .target = {{0, solid ? 1.3f : 0.4f, 0.2f}}});
    const char *defines = ga_format(ga, "POINTS=%d SPACING=%s_spacing RADIUS=%f %s %s %s",
                                    t->patch_size, spacings[ga_param_int(ga, "spacing")], RADIUS,
                                    ga_mutant(ga, "centre_levels") ? "CENTRE_LEVELS" : "",
                                    ga_mutant(ga, "wrong_edges") ? "WRONG_EDGES" : "",
                                    ga_mutant(ga, "no_binomials") ? "NO_BINOMIALS" : "");
    t->program =
        ga_program(ga, (GaProgramDesc){"patch.vert", "levels.tesc", shapes[t->shape].shader,
                                       ga_param(ga, "wire") > 0 ? "glassay/wire.geom" : NULL,
                                       "glassay/surface.frag", .defines = defines,
                                       .feedback = GA_SURFACE_FEEDBACK});
}

void tessellation_submit(Ga *ga) {
    const Tessellation *t = ga_state(ga);
    ga_uniform_camera(ga, &t->stage.camera);
    ga_uniform_vec3(ga, "color", t->color);
    ga_uniform_float(ga, "wire", ga_param(ga, "wire"));
    ga_uniform_float(ga, "level", ga_param(ga, "level"));
    ga_uniform_float(ga, "falloff", ga_param(ga, "falloff"));
    ga_mesh_bind(ga, t->patches);
    glPatchParameteri(GL_PATCH_VERTICES, t->patch_size);
    glDrawElements(GL_PATCHES, t->patches->index_count, GL_UNSIGNED_INT, NULL);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Tessellation *t = ga_state(ga);
    ga_draw_stage(ga, &t->stage, NULL, NULL, 0);
    ga_pass(ga, (GaPass){"patches", .keep = true, .depth_test = true, .cull = t->patch_size == 3});
    ga_use(ga, t->program);
    tessellation_submit(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Quad, triangle, Bézier and PN patches, cut by the tessellator",
    .needs = {.gl = 40},
    .params =
        (const GaParam[]){
            {"shape", GA_CHOICE, "Quad patches, triangle patches, a Bézier patch or PN triangles",
             .choices = "hills sphere bezier pn"},
            {"level", GA_FLOAT, "Segments along an edge, at a distance of 4", .value = 4, .min = 2,
             .max = 63},
            {"falloff", GA_FLOAT, "The level falls with this power of the distance", .value = 0,
             .max = 3},
            {"spacing", GA_CHOICE, "How a level is rounded to segments",
             .choices = "equal fractional_odd fractional_even"},
            {"patches", GA_INT, "Patches across the hills; the ring grows with it", .value = 4,
             .min = 1, .max = 64},
            {"wire", GA_FLOAT, "How dark the triangles' edges are drawn", .value = 0.6, .max = 1},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"centre_levels",
             "An edge takes its level from its patch's centre, so neighbours differ"},
            {"wrong_edges", "Two outer levels go to each other's edges"},
            {"no_binomials", "The Bernstein polynomials lack their factor of 3"},
            {0},
        },
    .invariants = tessellation_invariants,
    .state_size = sizeof(Tessellation),
    .setup = setup,
    .draw = draw,
};
