// Tessellation without a tessellator. A triangle cut n times along each side has n² small ones, and
// a vertex shader can tell from gl_VertexID alone which corner of which it is, with no index or
// vertex buffer. Each coarse triangle is an instance, and is pushed out onto a sphere.
//
// Each edge has its own factor, which need not be whole. A patch is cut as finely as its finest
// edge asks, and the vertices along the others slide onto the cuts that those edges have for
// themselves. Two neighbours find the same cuts, so there is no crack.
#include <glassay/glassay.h>

enum { PATCHES = 20 };

static const vec3s centre = {{0, 1.35f, 0}}, color = {{0.15f, 0.5f, 0.6f}};
static const float radius = 1.3f;

typedef struct {
    GaStage stage;
    GaMesh *coarse;
    vec4s corners[PATCHES][3]; // as subdivide.vert reads them
    int finest;                // segments
    GLuint vertex_array, buffer;
    GaProgram *program;
    GaMesh *captured; // once an invariant has asked
} Subdivision;

static void setup(Ga *ga) {
    Subdivision *s = ga_state(ga);
    s->stage = ga_stage(ga, (GaCameraDesc){.eye = {{0.8f, 2.4f, 3.8f}}, .target = centre});
    s->coarse = ga_mesh_icosahedron(ga);
    s->vertex_array = ga_vertex_array(ga);
    s->buffer = ga_buffer(ga, GL_ARRAY_BUFFER, sizeof s->corners, NULL, GL_STREAM_DRAW);
    for (int i = 0; i < 3; i++)
        ga_attribute((GaAttribute){i, 4, sizeof s->corners[0], i * sizeof(vec4s), .divisor = 1});
    s->program = ga_program(
        ga, (GaProgramDesc){"subdivide.vert",
                            .geometry = ga_param(ga, "wire") > 0 ? "glassay/wire.geom" : NULL,
                            .fragment = "glassay/surface.frag", .feedback = GA_SURFACE_FEEDBACK});
}

// Detail gathers on one side of the sphere, and that side goes round.
static void choose_factors(Ga *ga, Subdivision *s, float time) {
    vec3s focus = ga_vec3(cosf(time), sinf(time), 0);
    float factor = ga_param(ga, "factor"), swing = ga_param(ga, "swing"), largest = 0;
    for (int i = 0; i < 3 * PATCHES; i++) {
        vec3s from = s->coarse->vertices[s->coarse->indices[i]].position;
        vec3s to = s->coarse->vertices[s->coarse->indices[i - i % 3 + (i + 1) % 3]].position;
        float own =
            fmaxf(factor * (1 + swing * glms_vec3_dot(glms_vec3_center(from, to), focus)), 2);
        s->corners[i / 3][i % 3] = glms_vec4(from, own);
        largest = fmaxf(largest, own);
    }
    s->finest = 2 * (int)ceilf(largest / 2);
}

static void submit(Ga *ga) {
    const Subdivision *s = ga_state(ga);
    ga_uniform_camera(ga, &s->stage.camera);
    ga_uniform_vec3(ga, "centre", centre);
    ga_uniform_vec3(ga, "color", color);
    ga_uniform_float(ga, "radius", radius);
    ga_uniform_float(ga, "wire", ga_param(ga, "wire"));
    ga_uniform_int(ga, "from_one_end", ga_mutant(ga, "from_one_end"));
    ga_uniform_int(ga, "unflipped", ga_mutant(ga, "unflipped"));
    glBindVertexArray(s->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3 * s->finest * s->finest, PATCHES);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Subdivision *s = ga_state(ga);
    ga_draw_stage(ga, &s->stage, NULL, NULL, 0);
    ga_pass(ga, (GaPass){"patches", .keep = true, .depth_test = true, .cull = true});
    choose_factors(ga, s, frame->time);
    glBindBuffer(GL_ARRAY_BUFFER, s->buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof s->corners, s->corners);
    ga_use(ga, s->program);
    submit(ga);
}

static GaMesh *captured(Ga *ga) {
    Subdivision *s = ga_state(ga);
    if (!s->captured)
        s->captured = ga_capture_mesh(ga, s->program, submit);
    return s->captured;
}

// The CPU's grid of vertices for one patch: `n + 1` rows, each one longer than the last.
static void lay_out_grid(const vec4s *corners, int n, vec3s *grid) {
    for (int row = 0; row <= n; row++) {
        vec3s left = glms_vec3(glms_vec4_lerp(corners[0], corners[1], (float)row / n));
        vec3s right = glms_vec3(glms_vec4_lerp(corners[0], corners[2], (float)row / n));
        for (int i = 0; i <= row; i++)
            grid[row * (n + 1) + i] = glms_vec3_lerp(left, right, row ? (float)i / row : 0);
    }
    // Each edge is walked inwards from both of its ends. Its midpoint stays where it is.
    const int starts[] = {0, n * (n + 1), n * (n + 2)}, strides[] = {n + 1, 1, -(n + 2)};
    for (int edge = 0; edge < 3; edge++) {
        vec3s from = glms_vec3(corners[edge]), to = glms_vec3(corners[(edge + 1) % 3]);
        int cuts = (int)ceilf(corners[edge].w / 2);
        for (int i = 0; i < n / 2; i++) {
            int cut = i * cuts / (n / 2);
            float t = cut / corners[edge].w;
            grid[starts[edge] + i * strides[edge]] = glms_vec3_lerp(from, to, t);
            grid[starts[edge] + (n - i) * strides[edge]] = glms_vec3_lerp(to, from, t);
        }
    }
}

static void add_triangle(GaMesh *mesh, const vec3s *grid, int a, int b, int c) {
    for (int i = 0; i < 3; i++, mesh->index_count++) {
        vec3s out = glms_vec3_normalize(grid[i == 0 ? a : i == 1 ? b : c]);
        mesh->vertices[mesh->index_count] =
            (GaVertex){glms_vec3_muladds(out, radius, centre), .normal = out};
        mesh->indices[mesh->index_count] = (uint32_t)mesh->index_count;
    }
}

static void equals_cpu(Ga *ga) {
    const Subdivision *s = ga_state(ga);
    int each = s->finest * s->finest;
    GaObject cpu = {ga_mesh(ga, 3 * each * PATCHES, 3 * each * PATCHES), GLMS_MAT4_IDENTITY,
                    .color = color};
    cpu.mesh->index_count = 0;
    vec3s *grid = ga_alloc(ga, (size_t)(s->finest + 1) * (size_t)(s->finest + 1), sizeof *grid);
    for (int patch = 0; patch < PATCHES; patch++) {
        const vec4s *corners = s->corners[patch];
        int n = 2 * (int)ceilf(fmaxf(corners[0].w, fmaxf(corners[1].w, corners[2].w)) / 2);
        lay_out_grid(corners, n, grid);
        for (int row = 0; row < n; row++)
            for (int i = 0, at = row * (n + 1); i <= row; i++, at++) {
                add_triangle(cpu.mesh, grid, at, at + n + 1, at + n + 2);
                if (i < row)
                    add_triangle(cpu.mesh, grid, at, at + n + 2, at + 1);
            }
        for (int spare = n * n; spare < each; spare++)
            add_triangle(cpu.mesh, grid, 0, 0, 0);
    }
    ga_expect_same_triangles(ga, captured(ga), cpu.mesh);
    ga_expect_staged(ga, &s->stage, &cpu, 1, ga_param(ga, "wire"));
}

static void no_cracks(Ga *ga) {
    ga_expect_watertight(ga, captured(ga), INFINITY);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Subdivision from the vertex id alone, with a fractional factor for each edge",
    .params =
        (const GaParam[]){
            {"factor", GA_FLOAT, "Segments along an edge, on average", .value = 5.3, .min = 2,
             .max = 128},
            {"swing", GA_FLOAT, "How much the factors differ across the sphere", .value = 0.9,
             .max = 1},
            {"wire", GA_FLOAT, "How dark the triangles' edges are drawn", .value = 0.7, .max = 1},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"from_one_end", "An edge is cut from one end, and its neighbour starts at the other"},
            {"unflipped", "The triangles that point down are wound the wrong way"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"equals_cpu", equals_cpu, "The triangles and the picture are those of the CPU's mesh"},
            {"no_cracks", no_cracks, "Every edge has a triangle on each side"},
            {0},
        },
    .state_size = sizeof(Subdivision),
    .setup = setup,
    .draw = draw,
};
