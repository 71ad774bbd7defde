// Test charts for the corners of the pipeline that no scene reaches: lines, polygon modes, depth
// from a shader, sRGB targets and scaling blits.
//
// GL leaves the choice of line algorithm open, but the algorithms agree on a line that runs through
// pixel centres. So lines here are level, upright or at 45 degrees, and their ends lie outside the
// scissor box or under a point. The CPU can then say what every pixel holds.
#include <stdlib.h>

#include <glassay/glassay.h>

enum { LINES, POLYGON_MODES, IMPOSTORS, SRGB_TARGET, SCALED_BLIT };
enum { MARGIN = 20, BORDER = 4, MAGNIFICATION = 16 };

typedef struct {
    int chart, spacing, columns, rows;
    GaProgram *program, *show;
    GaMesh *mesh;
    GaTarget *aside;
} Charts;

static const vec4s paper = {{0.08f, 0.1f, 0.16f, 1}};
static const vec3s inks[] = {{{0.9f, 0.35f, 0.3f}}, {{0.3f, 0.75f, 0.95f}}, {{0.95f, 0.85f, 0.4f}}};
// Whole numbers, so that no pixel's centre lies on an outline.
static const vec4s spheres[] = {{{120, 110, 0, 80}}, {{205, 135, 11, 62}}, {{150, 170, 39, 45}}};

static void put_vertex(GaMesh *mesh, int x, int y, vec3s color) {
    mesh->vertices[mesh->vertex_count] = (GaVertex){{{x, y, 0}}, .normal = color};
    mesh->indices[mesh->index_count++] = (uint32_t)mesh->vertex_count++;
}

// Level, upright and diagonal lines, in that order. The last is the diagonal through the origin.
static GaMesh *plaid(Ga *ga, int spacing) {
    int right = ga_width(ga) - 1, top = ga_height(ga) - 1, count = (right + top) / spacing + 1;
    GaMesh *mesh = ga_mesh(ga, 6 * count, 6 * count);
    mesh->vertex_count = mesh->index_count = 0;
    for (int kind = 0; kind < 3; kind++)
        for (int i = (kind == 0 ? top : right) / spacing; i >= 0; i--) {
            int at = i * spacing + ga_mutant(ga, "one_pixel_off");
            int run = right - at < top ? right - at : top;
            const int ends[3][4] = {{0, at, right, at}, {at, 0, at, top}, {at, 0, at + run, run}};
            put_vertex(mesh, ends[kind][0], ends[kind][1], inks[kind]);
            put_vertex(mesh, ends[kind][2], ends[kind][3], inks[kind]);
        }
    return mesh;
}

static GaMesh *triangle_grid(Ga *ga, const Charts *c) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    GaMesh *mesh = ga_mesh(ga, 6 * c->columns * c->rows, 6 * c->columns * c->rows);
    mesh->vertex_count = mesh->index_count = 0;
    for (int i = 0; i < 6 * c->columns * c->rows; i++)
        put_vertex(mesh, MARGIN + (i / 6 % c->columns + corners[i % 6][0]) * c->spacing,
                   MARGIN + (i / 6 / c->columns + corners[i % 6][1]) * c->spacing, inks[1]);
    return mesh;
}

static void setup(Ga *ga) {
    Charts *c = ga_state(ga);
    c->chart = ga_param_int(ga, "chart");
    c->spacing = ga_param_int(ga, "spacing");
    c->columns = (int)fmaxf(1, (ga_width(ga) - 2.0f * MARGIN) / c->spacing);
    c->rows = (int)fmaxf(1, (ga_height(ga) - 2.0f * MARGIN) / c->spacing);
    if (c->chart <= POLYGON_MODES) {
        c->mesh = c->chart == LINES ? plaid(ga, c->spacing) : triangle_grid(ga, c);
        c->program = ga_program(ga, (GaProgramDesc){"pixels.vert", .fragment = "ink.frag"});
        return;
    }
    const char *fragment = c->chart == IMPOSTORS ? "impostor.frag" : "ramps.frag";
    c->program = ga_program(ga, (GaProgramDesc){.fragment = fragment});
    if (c->chart == SRGB_TARGET) {
        c->aside = ga_target(ga, (GaTargetDesc){.color = {GL_SRGB8_ALPHA8}, .filter = GL_NEAREST});
        c->show = ga_program(ga, (GaProgramDesc){.fragment = "show.frag"});
    } else if (c->chart == SCALED_BLIT) {
        c->aside = ga_target(
            ga, (GaTargetDesc){ga_groups(ga_width(ga), MAGNIFICATION), 7, .color = {GL_RGBA8}});
    }
}

static void draw_ink(Ga *ga, const Charts *c, GLenum primitive, GLenum mode, float shade) {
    glPolygonMode(GL_FRONT_AND_BACK, mode);
    ga_uniform_vec2(ga, "size", ga_vec2(ga_width(ga), ga_height(ga)));
    ga_uniform_float(ga, "shade", shade);
    ga_mesh_bind(ga, c->mesh);
    glDrawElements(primitive, c->mesh->index_count, GL_UNSIGNED_INT, NULL);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Charts *c = ga_state(ga);
    ga_pass(ga, (GaPass){"chart", c->aside, .clear = paper, .depth_test = c->chart == IMPOSTORS});
    ga_use(ga, c->program);
    if (c->chart == LINES) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(BORDER, BORDER, abs(ga_width(ga) - 2 * BORDER), abs(ga_height(ga) - 2 * BORDER));
        draw_ink(ga, c, GL_LINES, GL_FILL, 1);
    } else if (c->chart == POLYGON_MODES) {
        glPointSize(5);
        draw_ink(ga, c, GL_TRIANGLES, GL_LINE, 0.6f);
        draw_ink(ga, c, GL_TRIANGLES, GL_POINT, 1);
    } else if (c->chart == IMPOSTORS) {
        ga_uniform_float(ga, "bulge", !ga_mutant(ga, "flat_impostors"));
        for (int i = 0; i < GA_COUNT(spheres); i++) {
            ga_uniform_vec4(ga, "sphere", spheres[i]);
            ga_uniform_vec3(ga, "color", inks[i]);
            ga_draw_fullscreen(ga);
        }
    } else if (c->chart == SRGB_TARGET) {
        glEnable(GL_FRAMEBUFFER_SRGB);
        ga_draw_fullscreen(ga);
        ga_pass(ga, (GaPass){.name = "show"});
        ga_use(ga, c->show);
        ga_uniform_texture(ga, "image", c->aside->color[0]);
        ga_draw_fullscreen(ga);
    } else {
        ga_draw_fullscreen(ga);
        ga_pass(ga, (GaPass){.name = "magnify"});
        ga_blit(ga, c->aside, NULL);
    }
}

static vec4s opaque(vec3s color, float shade) {
    return glms_vec4(glms_vec3_scale(color, shade), 1);
}

static vec4s plaid_at(Ga *ga, const Charts *c, int x, int y) {
    if (x < BORDER || y < BORDER || x >= ga_width(ga) - BORDER || y >= ga_height(ga) - BORDER)
        return paper;
    int kind = x >= y && (x - y) % c->spacing == 0 ? 2 : x % c->spacing == 0 ? 1 : 0;
    return kind > 0 || y % c->spacing == 0 ? opaque(inks[kind], 1) : paper;
}

static vec4s grid_at(const Charts *c, int x, int y) {
    int width = c->columns * c->spacing, height = c->rows * c->spacing, step = c->spacing;
    x -= MARGIN, y -= MARGIN;
    if (x >= -2 && y >= -2 && x <= width + 2 && y <= height + 2 && (x + 2) % step < 5 &&
        (y + 2) % step < 5)
        return opaque(inks[1], 1);
    bool inside = x >= 0 && y >= 0 && x <= width && y <= height;
    return inside && (x % step == 0 || y % step == 0 || abs(x - y) % step == 0)
               ? opaque(inks[1], 0.6f)
               : paper;
}

// False where two spheres meet, and the last bit of depth decides.
static bool spheres_at(int x, int y, vec4s *expected) {
    double nearest = -INFINITY;
    *expected = paper;
    for (int i = 0; i < GA_COUNT(spheres); i++) {
        double u = x + 0.5 - spheres[i].x, v = y + 0.5 - spheres[i].y, radius = spheres[i].w;
        if (hypot(u, v) > radius)
            continue;
        double w = sqrt(radius * radius - u * u - v * v), z = spheres[i].z + w;
        if (fabs(z - nearest) < 0.01)
            return false;
        if (z > nearest)
            *expected =
                opaque(inks[i], (float)(0.55 + 0.45 * (0.6 * v - 0.48 * u + 0.64 * w) / radius));
        nearest = fmax(nearest, z);
    }
    return true;
}

static bool predict(Ga *ga, int x, int y, const void *small, vec4s *expected) {
    const Charts *c = ga_state(ga);
    vec2s uv = ga_vec2((x + 0.5f) / ga_width(ga), (y + 0.5f) / ga_height(ga));
    if (c->chart == IMPOSTORS)
        return spheres_at(x, y, expected);
    if (c->chart == SRGB_TARGET) {
        int mix = (int)(uv.y * 7) + 1;
        *expected =
            ga_srgb_pixel(glms_vec3_scale(ga_vec3(mix & 1, mix >> 1 & 1, mix >> 2), uv.x * uv.x));
        return fabsf(uv.y * 7 - roundf(uv.y * 7)) > 0.001f;
    }
    *expected = c->chart == LINES           ? plaid_at(ga, c, x, y)
                : c->chart == POLYGON_MODES ? grid_at(c, x, y)
                                            : ga_sample(small, uv);
    return true;
}

static void as_predicted(Ga *ga) {
    const Charts *c = ga_state(ga);
    // Drivers approximate the sRGB curve, and filter with weights of 8 bits.
    ga_expect_predicted(
        ga, "the chart and the CPU's", ga_picture(ga),
        (GaPrediction){.predict = predict,
                       .data = c->chart == SCALED_BLIT ? ga_read(ga, c->aside, 0) : NULL,
                       .step = c->chart <= POLYGON_MODES ? 1 : 3,
                       .levels = c->chart >= SRGB_TARGET ? 4 : 1});
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Test charts: lines, polygon modes, shader depth, sRGB targets and scaling blits",
    .params =
        (const GaParam[]){
            {"chart", GA_CHOICE, "What is drawn",
             .choices = "lines polygon_modes impostors srgb_target scaled_blit"},
            {"spacing", GA_INT, "Pixels from line to line", .value = 40, .min = 8, .max = 256},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"one_pixel_off", "The lines are one pixel aside"},
            {"flat_impostors", "A sphere has the depth of its centre all over"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"as_predicted", as_predicted, "Pixels equal the chart worked out on the CPU"},
            {0},
        },
    .state_size = sizeof(Charts),
    .setup = setup,
    .draw = draw,
};
