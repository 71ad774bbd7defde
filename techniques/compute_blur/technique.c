// A Gaussian blur in a compute shader. exp(-(x² + y²)) = exp(-x²) exp(-y²), so a blur of (2r + 1)²
// taps separates into a pass along the rows and one along the columns, of 2r + 1 taps each.
// Neighbouring pixels want nearly the same taps, so a work group first copies its stretch of the
// line into shared memory, and then reads the texture no more.
//
// The CPU does not separate the kernel, and the fragment version reads pairs of taps through the
// texture filter. The three agree only if the algebra, the apron and the barrier are all right.
#include <glassay/glassay.h>

enum { GROUP = 64, MAX_RADIUS = 64, PROPS = 4 };

typedef struct {
    GaStage stage;
    GaObject props[PROPS];
    GaTarget *scene, *rows, *both;
    GaProgram *blur;
    float weights[MAX_RADIUS + 1];
} Blur;

// The kernel is cut off at 2.5 standard deviations.
static float deviation(Ga *ga) {
    return ga_param(ga, "radius") / 2.5f;
}

static void make_weights(Ga *ga, float *weights) {
    int radius = ga_param_int(ga, "radius");
    float sigma = deviation(ga), sum = 0;
    for (int i = 0; i <= radius; i++) {
        weights[i] = expf(-i * i / (2 * sigma * sigma));
        sum += i == 0 && !ga_mutant(ga, "centre_twice") ? weights[i] : 2 * weights[i];
    }
    for (int i = 0; i <= radius; i++)
        weights[i] /= sum;
}

static void setup(Ga *ga) {
    Blur *b = ga_state(ga);
    bool compute = !ga_param_is(ga, "method", "fragment");
    const char *defines = ga_format(ga, "GROUP=%d MAX_RADIUS=%d %s", GROUP, MAX_RADIUS,
                                    ga_param_is(ga, "method", "shared") ? "SHARED" : "");
    b->blur =
        ga_program(ga, compute ? (GaProgramDesc){.compute = "blur.comp", .defines = defines}
                               : (GaProgramDesc){.fragment = "blur.frag", .defines = defines});
    make_weights(ga, b->weights);

    b->stage = ga_stage(ga, (GaCameraDesc){.eye = {{0.4f, 2.2f, 4.6f}}, .target = {{0, 0.6f, 0}}});
    b->props[0] =
        (GaObject){ga_mesh_torus(ga, 0.3f, 32),
                   ga_place((GaPlacement){{{-0.6f, 1.05f, 0}}, .size = 0.8f, .pitch = 80}),
                   .color = {{0.8f, 0.1f, 0.08f}}};
    b->props[1] =
        (GaObject){ga_mesh_sphere(ga, 24), ga_place((GaPlacement){{{1.2f, 0.5f, 1}}, .size = 0.5f}),
                   .color = {{0.08f, 0.2f, 0.8f}}};
    for (int i = 2; i < PROPS; i++)
        b->props[i] =
            (GaObject){ga_mesh_box(ga),
                       ga_place((GaPlacement){
                           {{i * 3.7f - 9.5f, 0.91f, -1.3f}}, {{0.3f, 0.9f, 0.3f}}, .yaw = 30}),
                       .color = {{0.9f, 0.65f, 0.08f}}};
    b->scene = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8}, .depth = GL_DEPTH_COMPONENT24});
    b->rows = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8}});
    b->both = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8}});
}

static void blur(Ga *ga, const GaTarget *from, const GaTarget *to, bool vertical) {
    const Blur *b = ga_state(ga);
    int radius = ga_param_int(ga, "radius");
    ga_pass(ga, (GaPass){vertical ? "columns" : "rows", to, .keep = true});
    ga_use(ga, b->blur);
    ga_uniform_texture(ga, "source", from->color[0]);
    ga_uniform_int(ga, "vertical", vertical);
    ga_uniform_int(ga, "radius", radius);
    glUniform1fv(ga_uniform(ga, "weights"), MAX_RADIUS + 1, b->weights);
    if (ga_param_is(ga, "method", "fragment")) {
        ga_draw_fullscreen(ga);
        return;
    }
    ga_uniform_int(ga, "apron", ga_mutant(ga, "no_apron") ? 0 : radius);
    ga_bind_image(0, to->color[0], GL_WRITE_ONLY);
    int length = vertical ? to->height : to->width, lines = vertical ? to->width : to->height;
    ga_dispatch(ga_mutant(ga, "round_down") ? length / GROUP : ga_groups(length, GROUP), lines);
}

static int sharp_columns(Ga *ga) {
    return (int)(ga_param(ga, "sharp") * ga_width(ga));
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Blur *b = ga_state(ga);
    ga_draw_stage(ga, &b->stage, b->scene, b->props, PROPS);
    blur(ga, b->scene, b->rows, false);
    blur(ga, b->rows, b->both, true);

    ga_pass(ga, (GaPass){"show", .keep = true});
    ga_blit(ga, b->both, NULL);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, sharp_columns(ga), ga_height(ga));
    ga_blit(ga, b->scene, NULL);
}

static vec4s convolve(const GaImage *image, int x, int y, int radius, const float *kernel) {
    vec4s sum = GLMS_VEC4_ZERO;
    float total = 0;
    for (int v = -radius; v <= radius; v++)
        for (int u = -radius; u <= radius; u++) {
            float weight = kernel[u * u + v * v];
            sum = glms_vec4_muladds(ga_pixel(image, x + u, y + v), weight, sum);
            total += weight;
        }
    return glms_vec4_divs(sum, total);
}

static void equals_cpu(Ga *ga) {
    const Blur *b = ga_state(ga);
    int radius = ga_param_int(ga, "radius"), step = radius + 2, sharp = sharp_columns(ga);
    float *kernel = ga_alloc(ga, 2 * (size_t)radius * radius + 1, sizeof *kernel);
    for (int square = 0; square <= 2 * radius * radius; square++)
        kernel[square] = expf(-0.5f * square / powf(deviation(ga), 2));
    const GaImage *scene = ga_read(ga, b->scene, 0);
    GaImage *expected = ga_image(ga, scene->width, scene->height);
    GaMask *where = ga_mask(ga, scene->width, scene->height);
    // The grid runs from the far corner, where the last group is only partly inside the image.
    for (int y = scene->height - 1; y >= 0; y -= step)
        for (int x = scene->width - 1 - y % step; x >= 0; x -= step) {
            where->at[y * scene->width + x] = true;
            expected->pixels[y * scene->width + x] =
                x < sharp ? ga_pixel(scene, x, y) : convolve(scene, x, y, radius, kernel);
        }
    // Each of the two passes rounds to 8 bits, and so may the texture filter within each.
    ga_expect_same(ga, "two passes and the CPU's square kernel", ga_picture(ga), expected,
                   (GaTolerance){.levels = 2.5f, .where = where});
}

static void methods_agree(Ga *ga) {
    bool compute = !ga_param_is(ga, "method", "fragment");
    ga_expect_same(ga, "compute and fragment", ga_picture(ga),
                   ga_picture(ga_variant(ga, "method=%s", compute ? "fragment" : "shared")),
                   (GaTolerance){.levels = 3}); // the roundings above, on both sides
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A separable Gaussian blur in a compute shader, with shared memory",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Compute with or without shared memory, or a fragment shader",
             .choices = "shared direct fragment"},
            {"radius", GA_INT, "Taps on each side of a pixel", .value = 6, .min = 1,
             .max = MAX_RADIUS},
            {"sharp", GA_FLOAT, "The part of the width that shows the input", .value = 0.4,
             .max = 0.9},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_apron", "A group loads only its own pixels, so seams show between groups"},
            {"round_down", "The number of groups is rounded down, so the last pixels are missed"},
            {"centre_twice", "The centre tap counts twice in the sum of weights, which darkens"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"equals_cpu", equals_cpu, "The two passes equal a square kernel on the CPU"},
            {"methods_agree", methods_agree, "The compute and fragment versions give one picture"},
            {0},
        },
    .state_size = sizeof(Blur),
    .setup = setup,
    .draw = draw,
};
