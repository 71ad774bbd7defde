// A lit torus. glassay compiles this file whenever it has changed. Any GL function may be called;
// the ga_ functions only save typing.
#include <glassay/glassay.h>

typedef struct {
    GaProgram *program;
    GaObject torus;
    GaCamera camera;
} State;

// Runs once for each case, and is not timed.
static void setup(Ga *ga) {
    State *state = ga_state(ga);
    state->program =
        ga_program(ga, (GaProgramDesc){.vertex = "glassay/mesh.vert", .fragment = "main.frag"});
    state->torus = (GaObject){
        .mesh = ga_mesh_torus(ga, ga_param(ga, "tube"), ga_param_int(ga, "segments")),
        .model = ga_place((GaPlacement){.roll = 15}),
        .color = ga_vec3(0.9f, 0.35f, 0.1f),
    };
    state->camera = ga_camera(ga, (GaCameraDesc){.eye = ga_vec3(0, 2.2f, 3.6f)});
}

// Draws one frame. `sweep`, `diagnose` and `bench` call it many times.
static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    State *state = ga_state(ga);
    ga_pass(ga, (GaPass){.name = "scene", .clear = ga_vec4(0.1f, 0.12f, 0.16f, 1)});
    if (!ga_mutant(ga, "no_depth_test"))
        glEnable(GL_DEPTH_TEST);
    if (ga_param_bool(ga, "cull"))
        glEnable(GL_CULL_FACE);
    ga_use(ga, state->program);
    ga_uniform_camera(ga, &state->camera);
    ga_draw_objects(ga, &state->torus, 1);
}

// An invariant needs no golden, so it holds on every driver.
static void culling_changes_nothing(Ga *ga) {
    ga_expect_same(ga, "with and without culling", ga_picture(ga_variant(ga, "cull=true")),
                   ga_picture(ga_variant(ga, "cull=false")),
                   (GaTolerance){.levels = 2, .loose_edges = true});
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A lit torus, drawn from C.",
    .params =
        (const GaParam[]){
            {"tube", GA_FLOAT, "The tube's radius.", .value = 0.3, .min = 0.05, .max = 0.9},
            {"segments", GA_INT, "Steps around the ring.", .value = 48, .min = 8, .max = 2048},
            {"cull", GA_BOOL, "Leave out back faces.", .value = true},
            {0},
        },
    .mutants = (const GaMutant[]){{"no_depth_test", "Far triangles cover near ones."}, {0}},
    .invariants =
        (const GaInvariant[]){
            {"culling", culling_changes_nothing, "A closed mesh hides its own back faces."},
            {0},
        },
    .state_size = sizeof(State),
    .setup = setup,
    .draw = draw,
};
