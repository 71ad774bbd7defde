// Loads the framebuffer and little else: `overdraw` layers of the cheapest shader cover a target.
//
// Time should grow with pixels times layers. Wider formats, blending, depth writes and samples each
// add to the bytes that a layer moves.
#include <glassay/glassay.h>

typedef struct {
    GaProgram *layer;
    GaTarget *target, *resolved;
} Probe;

static const float opacity = 0.25f;

static void setup(Ga *ga) {
    static const GLenum formats[] = {GL_RGBA8, GL_RGB5_A1, GL_RGBA16F, GL_RGBA32F};
    Probe *probe = ga_state(ga);
    GLenum format = formats[ga_param_int(ga, "bits")];
    int samples = ga_param_int(ga, "samples");
    probe->layer = ga_program(ga, (GaProgramDesc){"layer.vert", .fragment = "glassay/shaded.frag"});
    if (format != GL_RGBA8 || samples > 1)
        probe->target = ga_target(
            ga,
            (GaTargetDesc){.samples = samples, .color = {format}, .depth = GL_DEPTH_COMPONENT24});
    if (format != GL_RGBA8 && samples > 1) // a resolve cannot change the format
        probe->resolved = ga_target(ga, (GaTargetDesc){.color = {format}});
}

static vec3s layer_color(int layer) {
    return ga_hue(0.55f + 0.13f * layer, 0.7f);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Probe *probe = ga_state(ga);
    int layers = ga_param_int(ga, "overdraw");
    ga_pass(ga, (GaPass){"layers", probe->target, .clear = {{0, 0, 0, 1}},
                         .depth_test = ga_param_bool(ga, "depth")});
    if (ga_param_bool(ga, "blend")) {
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_ZERO, GL_ONE);
        glBlendColor(0, 0, 0, opacity);
    }
    ga_use(ga, probe->layer);
    for (int i = 0; i < layers; i++) {
        float nearness = (i + 1.0f) / (layers + 1);
        ga_uniform_vec3(ga, "color", layer_color(i));
        ga_uniform_float(ga, "depth", ga_mutant(ga, "front_to_back") ? nearness : -nearness);
        ga_draw_fullscreen(ga);
    }
    if (!probe->target)
        return;
    ga_pass(ga, (GaPass){"present", .keep = true});
    if (probe->resolved)
        ga_blit(ga, probe->target, probe->resolved);
    ga_blit(ga, probe->resolved ? probe->resolved : probe->target, NULL);
}

// GL lets a multisampled query count pixels or samples, so this counts on a single-sample target.
static void every_layer_written(Ga *ga) {
    ga_expect_near(ga, "samples passed",
                   ga_count(ga_variant(ga, "samples=1"), GL_SAMPLES_PASSED, "layers"),
                   (double)ga_width(ga) * ga_height(ga) * ga_param_int(ga, "overdraw"), 0);
}

static void layers_combine(Ga *ga) {
    vec3s color = {0};
    for (int i = 0; i < ga_param_int(ga, "overdraw"); i++)
        color = glms_vec3_lerp(color, layer_color(i), ga_param_bool(ga, "blend") ? opacity : 1);
    const GaImage *picture = ga_picture(ga);
    float worst = 0;
    for (int y = 0; y < picture->height; y += 5)
        for (int x = 0; x < picture->width; x += 5) {
            float shade =
                0.2f + 0.4f * ((x + 0.5f) / picture->width + (y + 0.5f) / picture->height);
            worst = fmaxf(worst, ga_levels_apart(ga_pixel(picture, x, y),
                                                 glms_vec4(glms_vec3_scale(color, shade), 1)));
        }
    // Each blend may be a step off, and the errors sum to at most 1 / opacity steps.
    float step = ga_param_is(ga, "bits", "16") ? 255 / 31.0f : 1;
    ga_expect_at_most(ga, "levels from the CPU's colour", worst,
                      0.5 + step * (ga_param_bool(ga, "blend") ? 1 / opacity : 1));
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: resolution, overdraw, colour depth, blending, depth writes and samples",
    .params =
        (const GaParam[]){
            {"overdraw", GA_INT, "Layers over the whole target", .value = 8, .min = 1, .max = 1024},
            {"bits", GA_CHOICE, "Bits a pixel", .choices = "32 16 64 128"},
            {"blend", GA_BOOL, "Blend the layers", .value = false},
            {"depth", GA_BOOL, "Test and write depth, back to front", .value = false},
            {"samples", GA_INT, "Samples a pixel", .value = 1, .min = 1, .max = 16},
            {0},
        },
    .mutants =
        (const GaMutant[]){{"front_to_back", "The depth test rejects all layers but the first"},
                           {0}},
    .invariants =
        (const GaInvariant[]){
            {"every_layer_written", every_layer_written,
             "Samples passed equal pixels times layers"},
            {"layers_combine", layers_combine, "The picture is the layers, combined on the CPU"},
            {0},
        },
    .state_size = sizeof(Probe),
    .setup = setup,
    .draw = draw,
};
