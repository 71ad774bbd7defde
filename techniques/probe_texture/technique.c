// Loads the texture units and little else: every pixel averages `taps` samples of one texture.
//
// The whole texture is spread over the screen, so a larger one is read with a longer stride.
// Without mipmaps that misses the cache more and more; with them the cost stays flat.
//
// The texture is a sum of long waves, which every filter, size and format reproduces closely. So
// the CPU can say what each pixel should be without modelling any of them.
#include <glassay/glassay.h>

typedef struct {
    GaProgram *program;
    GaTexture *texture;
} Probe;

static vec4s waves(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    float u = 2 * GLM_PIf * uv.x, v = 2 * GLM_PIf * uv.y;
    return ga_vec4(0.5f + 0.45f * sinf(2 * u), 0.5f + 0.45f * sinf(2 * v),
                   0.5f + 0.45f * sinf(u + v), 1);
}

static void setup(Ga *ga) {
    static const GLenum filters[] = {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR,
                                     GL_LINEAR_MIPMAP_LINEAR};
    static const GLenum formats[] = {GL_RGBA8, GL_RGB5_A1, GL_RGBA16F, GL_RGBA32F,
                                     GL_COMPRESSED_RGB_S3TC_DXT1_EXT};
    Probe *probe = ga_state(ga);
    bool anisotropic = ga_param_is(ga, "filter", "anisotropic");
    if (anisotropic)
        ga_require(ga, (GaNeeds){.extensions = "GL_EXT_texture_filter_anisotropic"});
    if (ga_param_is(ga, "format", "dxt1"))
        ga_require(ga, (GaNeeds){.extensions = "GL_EXT_texture_compression_s3tc"});
    probe->texture = ga_texture(ga, (GaTextureDesc){.width = ga_param_int(ga, "size"),
                                                    .format = formats[ga_param_int(ga, "format")],
                                                    .filter = filters[ga_param_int(ga, "filter")],
                                                    .texel = waves});
    if (anisotropic)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    int taps = ga_mutant(ga, "one_tap") ? 1 : ga_param_int(ga, "taps");
    probe->program = ga_program(
        ga, (GaProgramDesc){.fragment = "taps.frag", .defines = ga_format(ga, "TAPS=%d", taps)});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Probe *probe = ga_state(ga);
    ga_pass(ga, (GaPass){"sample", .keep = true});
    ga_use(ga, probe->program);
    ga_uniform_texture(ga, "image", probe->texture);
    ga_draw_fullscreen(ga);
}

static void every_pixel_shaded(Ga *ga) {
    ga_expect_near(ga, "samples passed", ga_count(ga, GL_SAMPLES_PASSED, NULL),
                   (double)ga_width(ga) * ga_height(ga), 0);
}

static void every_tap_read(Ga *ga) {
    const GaImage *picture = ga_picture(ga);
    int taps = ga_param_int(ga, "taps"), size = ga_param_int(ga, "size");
    float worst = 0;
    for (int y = 0; y < picture->height; y += 7)
        for (int x = 0; x < picture->width; x += 7) {
            vec4s sum = {0};
            for (int i = 0; i < taps; i++) {
                float shift = 0.2f * i / taps;
                sum = glms_vec4_add(sum, waves(ga_vec2((x + 0.5f) / picture->width + shift,
                                                       (y + 0.5f) / picture->height - shift),
                                               0, NULL));
            }
            worst =
                fmaxf(worst, ga_levels_apart(ga_pixel(picture, x, y), glms_vec4_divs(sum, taps)));
        }
    // The waves climb at most 1,442 levels across the texture. A sample may be off by about a texel
    // or a pixel, and a 5-bit or compressed texel by several levels more.
    bool coarse = ga_param_is(ga, "format", "rgb5a1") || ga_param_is(ga, "format", "dxt1");
    float step = 1442 / fminf(size, fminf(picture->width, picture->height));
    ga_expect_at_most(ga, "levels from the waves", worst, 2 + step + (coarse ? 8 + 2 * step : 0));
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: texture size, filter, format and taps",
    .params =
        (const GaParam[]){
            {"size", GA_INT, "Texels a side", .value = 256, .min = 4, .max = 8192},
            {"filter", GA_CHOICE, "How the texture is filtered",
             .choices = "point bilinear trilinear anisotropic"},
            {"format", GA_CHOICE, "How it is stored",
             .choices = "rgba8 rgb5a1 rgba16f rgba32f dxt1"},
            {"taps", GA_INT, "Samples a pixel", .value = 8, .min = 1, .max = 256},
            {0},
        },
    .mutants =
        (const GaMutant[]){{"one_tap", "Only the first tap is read, so the load is not there"},
                           {0}},
    .invariants =
        (const GaInvariant[]){
            {"every_pixel_shaded", every_pixel_shaded, "Exactly one sample passes for each pixel"},
            {"every_tap_read", every_tap_read,
             "Pixels equal the mean of all taps, worked out on the CPU"},
            {0},
        },
    .state_size = sizeof(Probe),
    .setup = setup,
    .draw = draw,
};
