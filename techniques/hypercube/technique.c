// The cube of n dimensions. Its vertices are the numbers of n bits, and an edge joins two that
// differ in one bit: 2ⁿ vertices, and n 2ⁿ⁻¹ edges. It turns in planes, as there are no axes to
// turn about beyond three dimensions, and each extra dimension is then dropped by a perspective
// view. The shader finds everything from the instance number. The edges along one axis share a
// colour.
#include <glassay/glassay.h>

enum { MAX_N = 10, ROD_SIDES = 6 };

#define HEIGHT 1.7f

typedef struct {
    GaStage stage;
    int n;
    float rotation[MAX_N][MAX_N];
    vec3s colors[MAX_N + 1];
    GaMesh *ball, *rod;
    GaProgram *program;
} Hypercube;

// Far enough that no vertex, at sqrt(n) from the centre, comes near the eye.
static float viewpoint(int n) {
    return 1.7f * sqrtf(n * fmaxf(n - 3, 1));
}

static float scale(int n) {
    return 1.25f / sqrtf(n);
}

static float radius(int n, bool rod) {
    return (rod ? 0.6f : 1.3f) / (n * n + 4);
}

// Plane i turns axis i % 3 towards axis n - 1 - i, which brings each hidden axis into view.
static int planes(int n) {
    return n > 3 ? n - 3 : 1;
}

static float angle(int plane, float time) {
    return time * (0.5f + 0.23f * plane);
}

static GaVertex on_rod(vec2s uv, const void *data) {
    (void)data;
    float turn = 2 * GLM_PIf * uv.x;
    return (GaVertex){.position = {{0, uv.y, 0}}, .normal = {{sinf(turn), 0, cosf(turn)}}};
}

static void setup(Ga *ga) {
    Hypercube *h = ga_state(ga);
    h->n = ga_param_int(ga, "dimensions");
    h->stage = ga_stage(
        ga, (GaCameraDesc){.eye = {{1.2f, 3.3f, 3.4f}}, .target = {{0, HEIGHT - 0.1f, 0}}});
    for (int i = 0; i < h->n; i++)
        h->colors[i] = glms_vec3_scale(ga_hue((float)i / h->n, 0.95f), 0.7f);
    h->colors[MAX_N] = ga_vec3(0.06f, 0.06f, 0.08f);
    h->ball = ga_mesh_sphere(ga, h->n <= 4 ? 12 : 8);
    h->rod = ga_mesh_surface(ga, ROD_SIDES, 1, on_rod, NULL);
    const char *defines = ga_format(ga, "MAX_N=%d HEIGHT=%f", MAX_N, HEIGHT);
    h->program =
        ga_program(ga, (GaProgramDesc){"part.vert", .fragment = "glassay/surface.frag",
                                       .defines = defines, .feedback = GA_SURFACE_FEEDBACK});
}

// One plane rotation after another. Each mixes two rows of the matrix.
static void rotate(Ga *ga, Hypercube *h, float time) {
    for (int i = 0; i < h->n * h->n; i++)
        h->rotation[i / h->n][i % h->n] = i / h->n == i % h->n;
    for (int plane = 0; plane < planes(h->n); plane++) {
        float *a = h->rotation[plane % 3], *b = h->rotation[h->n - 1 - plane];
        float c = cosf(angle(plane, time)), s = sinf(angle(plane, time));
        for (int i = 0; i < h->n; i++) {
            float old = a[i];
            a[i] = c * a[i] - s * b[i];
            b[i] = s * (ga_mutant(ga, "in_place") ? a[i] : old) + c * b[i];
        }
    }
}

static void submit(Ga *ga) {
    const Hypercube *h = ga_state(ga);
    ga_uniform_camera(ga, &h->stage.camera);
    ga_uniform_int(ga, "n", h->n);
    ga_uniform_float(ga, "viewpoint", viewpoint(h->n));
    ga_uniform_float(ga, "scale", scale(h->n));
    ga_uniform_int(ga, "no_gap", ga_mutant(ga, "no_gap"));
    glUniform1fv(ga_uniform(ga, "rotation"), MAX_N * MAX_N, h->rotation[0]);
    glUniform3fv(ga_uniform(ga, "colors"), MAX_N + 1, h->colors[0].raw);
    for (int rods = 0; rods < 2; rods++) {
        GaMesh *mesh = rods ? h->rod : h->ball;
        ga_uniform_int(ga, "rods", rods);
        ga_uniform_float(ga, "radius", radius(h->n, rods));
        ga_mesh_bind(ga, mesh);
        glDrawElementsInstanced(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                                rods ? h->n << (h->n - 1) : 1 << h->n);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    Hypercube *h = ga_state(ga);
    rotate(ga, h, frame->time);
    ga_draw_stage(ga, &h->stage, NULL, NULL, 0);
    ga_pass(ga, (GaPass){"hypercube", .keep = true, .depth_test = true});
    ga_use(ga, h->program);
    submit(ga);
}

// Turns the point itself, with no matrix, and drops one dimension at a time.
static vec3s project(int n, int vertex, float time) {
    double p[MAX_N] = {0};
    for (int i = 0; i < n; i++)
        p[i] = vertex & 1 << i ? 1 : -1;
    for (int plane = 0; plane < planes(n); plane++) {
        double *a = &p[plane % 3], *b = &p[n - 1 - plane];
        double length = hypot(*a, *b), bearing = atan2(*b, *a) + angle(plane, time);
        *a = length * cos(bearing);
        *b = length * sin(bearing);
    }
    for (int last = n - 1; last >= 3; last--)
        for (int i = 0; i < last; i++)
            p[i] *= viewpoint(n) / (viewpoint(n) - p[last]);
    return ga_vec3(scale(n) * p[0], HEIGHT + scale(n) * p[1], scale(n) * p[2]);
}

// Some of the captured triangles, as an object.
static GaObject part(Ga *ga, const GaMesh *all, int first, int count, vec3s color) {
    GaMesh *mesh = ga_alloc(ga, 1, sizeof *mesh);
    *mesh = (GaMesh){all->vertices + first, all->indices, count, count, 0};
    return (GaObject){mesh, GLMS_MAT4_IDENTITY, .color = color};
}

// Whether the mesh has half of its vertices at this distance from a, and half from b.
static bool wraps(const GaMesh *mesh, vec3s a, vec3s b, float distance) {
    int at_a = 0, at_b = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        at_a += fabsf(glms_vec3_distance(mesh->vertices[i].position, a) - distance) < 1e-4f;
        at_b += fabsf(glms_vec3_distance(mesh->vertices[i].position, b) - distance) < 1e-4f;
    }
    return 2 * at_a >= mesh->vertex_count && 2 * at_b >= mesh->vertex_count;
}

static void all_parts_drawn(Ga *ga) {
    const Hypercube *h = ga_state(ga);
    int n = h->n, vertices = 1 << n, edges = n * vertices / 2, parts = 0, first = 0;
    int ball = h->ball->index_count, rod = h->rod->index_count, found[2] = {0};
    const GaMesh *all = ga_capture_mesh(ga, h->program, submit);
    ga_expect_near(ga, "triangles", all->index_count / 3.0, (vertices * ball + edges * rod) / 3.0,
                   0);
    if (all->index_count != vertices * ball + edges * rod)
        return;
    GaObject *objects = ga_alloc(ga, (size_t)vertices + (size_t)edges, sizeof *objects);
    vec3s *points = ga_alloc(ga, (size_t)vertices, sizeof *points);
    for (int v = 0; v < vertices; v++, first += ball) {
        points[v] = project(n, v, ga_frame(ga)->time);
        objects[parts] = part(ga, all, first, ball, h->colors[MAX_N]);
        found[0] += wraps(objects[parts++].mesh, points[v], points[v], radius(n, false));
    }
    for (int axis = 0; axis < n; axis++)
        for (int v = 0; v < vertices; v++)
            if (!(v & 1 << axis)) {
                objects[parts] = part(ga, all, first, rod, h->colors[axis]);
                found[1] += wraps(objects[parts++].mesh, points[v], points[v + (1 << axis)],
                                  radius(n, true));
                first += rod;
            }
    ga_expect_near(ga, "vertices in their places", found[0], vertices, 0);
    ga_expect_near(ga, "edges in their places", found[1], edges, 0);
    ga_expect_staged(ga, &h->stage, objects, parts, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "The cube of n dimensions, turned and projected into three",
    .params =
        (const GaParam[]){{"dimensions", GA_INT, "Of the cube", .value = 4, .min = 3, .max = MAX_N},
                          {0}},
    .mutants =
        (const GaMutant[]){
            {"no_gap",
             "No room is made for the axis's bit, so some edges come twice and some never"},
            {"in_place", "A plane rotation reads the row that it has just overwritten"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"all_parts_drawn", all_parts_drawn,
             "2^n vertices and n 2^(n-1) edges reach the rasteriser, each in its place"},
            {0},
        },
    .state_size = sizeof(Hypercube),
    .setup = setup,
    .draw = draw,
};
