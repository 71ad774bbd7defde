// Loads the vertex stages and little else: a flat grid of small triangles, with a cheap pixel.
//
// More vertices, wider vertices and a longer shader load vertex processing. Shuffled triangles
// defeat the cache of shaded vertices, so each is shaded up to six times. `cover` shrinks the grid,
// and with it the triangles, while all that work stays.
#include <glassay/glassay.h>

typedef struct {
    GaProgram *program;
    int side, index_count; // vertices a side
    GLenum index_type;
    GLuint vertex_array;
} Probe;

static void upload_vertices(Ga *ga, int side, int attributes) {
    size_t count = (size_t)side * (size_t)side * (size_t)attributes;
    vec4s *data = ga_alloc(ga, count, sizeof *data), *out = data;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            for (int i = 0; i < attributes; i++)
                *out++ = ga_vec4(x / (side - 1.0f), y / (side - 1.0f), 0, 1);
    ga_buffer(ga, GL_ARRAY_BUFFER, count * sizeof *data, data, GL_STATIC_DRAW);
    for (int i = 0; i < attributes; i++)
        ga_attribute((GaAttribute){.location = i,
                                   .floats = 4,
                                   .stride = (size_t)attributes * sizeof *data,
                                   .offset = (size_t)i * sizeof *data});
}

static void upload_indices(Ga *ga, const Probe *probe) {
    int triangles = probe->index_count / 3, side = probe->side;
    int *order = ga_alloc(ga, (size_t)triangles, sizeof *order);
    bool shuffled = ga_param_is(ga, "order", "shuffled"),
         narrow = probe->index_type == GL_UNSIGNED_SHORT;
    uint32_t random = ga_frame(ga)->seed;
    for (int i = 0; i < triangles; i++) {
        int other = shuffled ? (int)((double)ga_random(&random) * (i + 1)) : i;
        order[i] = order[other];
        order[other] = i;
    }
    size_t size = narrow ? sizeof(uint16_t) : sizeof(uint32_t);
    void *indices = ga_alloc(ga, (size_t)probe->index_count, size);
    const int corners[2][3] = {{0, 1, side + 1}, {0, side + 1, side}};
    for (int i = 0; i < probe->index_count; i++) {
        int triangle = order[i / 3], cell = triangle / 2;
        int index = cell / (side - 1) * side + cell % (side - 1) + corners[triangle % 2][i % 3];
        if (narrow)
            ((uint16_t *)indices)[i] = (uint16_t)index;
        else
            ((uint32_t *)indices)[i] = (uint32_t)index;
    }
    ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER, (size_t)probe->index_count * size, indices,
              GL_STATIC_DRAW);
}

static void setup(Ga *ga) {
    Probe *probe = ga_state(ga);
    int attributes = ga_param_int(ga, "attributes");
    probe->side = (int)lround(sqrt(ga_param_int(ga, "vertices")));
    probe->index_count = (probe->side - 1) * (probe->side - 1) * 6;
    probe->index_type = ga_param_is(ga, "index_bits", "16") ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    if (probe->index_type == GL_UNSIGNED_SHORT && probe->side > 256)
        ga_fail(ga, "16-bit indices reach only 65536 vertices");
    probe->vertex_array = ga_vertex_array(ga);
    upload_vertices(ga, probe->side, attributes);
    upload_indices(ga, probe);
    probe->program =
        ga_program(ga, (GaProgramDesc){"grid.vert", .fragment = "glassay/shaded.frag",
                                       .defines = ga_format(ga, "ATTRIBUTES=%d", attributes)});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Probe *probe = ga_state(ga);
    ga_pass(ga, (GaPass){"grid", .clear = {{0.1f, 0.11f, 0.14f, 1}}});
    ga_use(ga, probe->program);
    ga_uniform_int(ga, "steps", ga_param_int(ga, "steps"));
    ga_uniform_float(ga, "cover", ga_param(ga, "cover"));
    glBindVertexArray(probe->vertex_array);
    int count = probe->index_count - (ga_mutant(ga, "short_draw") ? 6 * (probe->side - 1) : 0);
    glDrawElements(GL_TRIANGLES, count, probe->index_type, NULL);
}

static void every_triangle_drawn(Ga *ga) {
    const Probe *probe = ga_state(ga);
    ga_expect_near(ga, "primitives generated", ga_count(ga, GL_PRIMITIVES_GENERATED, NULL),
                   2.0 * (probe->side - 1) * (probe->side - 1), 0);
}

// The number of pixel centres within the grid along one axis, moved outward by `margin` pixels.
static double pixels_across(Ga *ga, int size, double margin) {
    double half = size * ga_param(ga, "cover") / 2 + margin;
    return floor(size / 2.0 + half - 0.5) - ceil(size / 2.0 - half - 0.5) + 1;
}

// Triangles that share edges cover each pixel exactly once. The outline may snap by 1/16 of a
// pixel.
static void grid_is_watertight(Ga *ga) {
    double least =
        pixels_across(ga, ga_width(ga), -1 / 16.0) * pixels_across(ga, ga_height(ga), -1 / 16.0);
    double most =
        pixels_across(ga, ga_width(ga), 1 / 16.0) * pixels_across(ga, ga_height(ga), 1 / 16.0);
    ga_expect_near(ga, "samples passed", ga_count(ga, GL_SAMPLES_PASSED, NULL), (least + most) / 2,
                   (most - least) / 2);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: vertex count and size, indices, vertex shader length and triangle size",
    .params =
        (const GaParam[]){
            {"vertices", GA_INT, "Rounded to a square grid", .value = 16384, .min = 4,
             .max = 1 << 22},
            {"attributes", GA_INT, "The size of a vertex, in vec4s", .value = 1, .min = 1,
             .max = 16},
            {"index_bits", GA_CHOICE, "The width of an index", .choices = "32 16"},
            {"order", GA_CHOICE, "The order of the triangles", .choices = "rows shuffled"},
            {"steps", GA_INT, "The length of the vertex shader", .value = 8, .min = 1, .max = 4096},
            {"cover", GA_FLOAT, "The grid's share of the width and height", .value = 0.9,
             .min = 0.01, .max = 1},
            {0},
        },
    .mutants = (const GaMutant[]){{"short_draw", "The draw call stops a row early"}, {0}},
    .invariants =
        (const GaInvariant[]){
            {"every_triangle_drawn", every_triangle_drawn,
             "Primitives generated equal the grid's triangles"},
            {"grid_is_watertight", grid_is_watertight,
             "Each pixel of the grid is written exactly once"},
            {0},
        },
    .state_size = sizeof(Probe),
    .setup = setup,
    .draw = draw,
};
