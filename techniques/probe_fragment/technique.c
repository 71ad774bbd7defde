// Loads the fragment shader and little else: layers of a pixel that takes `steps` steps.
//
// With a branch, half of the pixels take another loop of the same length. Neighbouring pixels run
// together, so a branch that changes from pixel to pixel pays for both loops, and one that changes
// from block to block does not. Drawn front to back, the depth test spares all layers but the
// first.
#include <glassay/glassay.h>

static void setup(Ga *ga) {
    *(GaProgram **)ga_state(ga) =
        ga_program(ga, (GaProgramDesc){"layer.vert", .fragment = "steps.frag"});
}

// The side of the squares that take the same branch.
static int branch_block(Ga *ga) {
    static const int sides[] = {1 << 20, 64, 1};
    return sides[ga_param_int(ga, "branch")];
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    int layers = ga_param_int(ga, "layers"), steps = ga_param_int(ga, "steps");
    ga_pass(ga, (GaPass){"layers", .depth_test = true});
    ga_use(ga, *(GaProgram **)ga_state(ga));
    ga_uniform_int(ga, "steps", ga_mutant(ga, "short_loop") ? steps / 2 : steps);
    ga_uniform_float(ga, "step_size", 1.0f / steps);
    ga_uniform_int(ga, "block", branch_block(ga));
    for (int i = 0; i < layers; i++) {
        ga_uniform_float(ga, "depth",
                         (ga_param_is(ga, "order", "front_to_back") ? i : -i) / (float)layers);
        ga_draw_fullscreen(ga);
    }
}

static void layers_shaded(Ga *ga) {
    int passing = ga_param_is(ga, "order", "front_to_back") ? 1 : ga_param_int(ga, "layers");
    ga_expect_near(ga, "samples passed", ga_count(ga, GL_SAMPLES_PASSED, NULL),
                   (double)ga_width(ga) * ga_height(ga) * passing, 0);
}

// Each step multiplies a complex number by 1 + i angle / steps, so the loop has a closed form.
static void every_step_taken(Ga *ga) {
    const GaImage *picture = ga_picture(ga);
    int steps = ga_param_int(ga, "steps"), block = branch_block(ga);
    float worst = 0;
    for (int y = 0; y < picture->height; y += 3)
        for (int x = 0; x < picture->width; x += 5) {
            double u = (x + 0.5) / picture->width, v = (y + 0.5) / picture->height;
            double turn = ((x / block + y / block) % 2 ? -3 * v : 3 * u) / steps;
            double length = 0.4 * pow(hypot(1, turn), steps), angle = steps * atan(turn);
            vec4s expected = ga_vec4(0.5 + length * cos(angle), 0.5 + length * sin(angle), v, 1);
            worst = fmaxf(
                worst, ga_levels_apart(ga_pixel(picture, x, y), glms_vec4_clamp(expected, 0, 1)));
        }
    ga_expect_at_most(ga, "levels from the closed form", worst, 1.5); // rounding to 8 bits
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: fragment shader length, branching and draw order",
    .params =
        (const GaParam[]){
            {"steps", GA_INT, "The length of the fragment shader", .value = 64, .min = 1,
             .max = 16384},
            {"branch", GA_CHOICE, "How often the shader's branch changes",
             .choices = "none blocks pixels"},
            {"layers", GA_INT, "Layers over the whole screen", .value = 2, .min = 1, .max = 256},
            {"order", GA_CHOICE, "The order of the layers",
             .choices = "back_to_front front_to_back"},
            {0},
        },
    .mutants = (const GaMutant[]){{"short_loop", "The shader stops half way"}, {0}},
    .invariants =
        (const GaInvariant[]){
            {"layers_shaded", layers_shaded,
             "Samples passed are all layers back to front, and one front to back"},
            {"every_step_taken", every_step_taken, "Pixels equal the loop's closed form"},
            {0},
        },
    .state_size = sizeof(GaProgram *),
    .setup = setup,
    .draw = draw,
};
