// The stored radiance against RGBA32F, and everything after it on the CPU.
#include "hdr.h"

static GaImage *stored_radiance(Ga *ga) {
    const Hdr *h = ga_state(ga);
    if (!h->transfer)
        return ga_read(ga, h->scene, 0);
    GaImage *image = ga_image(ga, ga_width(ga), ga_height(ga));
    glBindTexture(GL_TEXTURE_2D, h->radiance->id);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, image->pixels);
    return image;
}

static void within_precision(Ga *ga) {
    // The largest step relative to the value. RGB9E5's 9 bits include the leading one.
    static const vec3s steps[] = {[RGBA16F] = {{0x1p-10f, 0x1p-10f, 0x1p-10f}},
                                  [R11G11B10F] = {{0x1p-6f, 0x1p-6f, 0x1p-5f}},
                                  [RGB9E5] = {{0x1p-8f, 0x1p-8f, 0x1p-8f}}};
    Format format = (Format)ga_param_int(ga, "format");
    if (format == RGBA32F)
        return;
    const GaImage *stored = stored_radiance(ga);
    const GaImage *exact =
        stored_radiance(ga_variant(ga, "format=rgba32f bloom=0 automatic=false"));
    float worst = 0, brightest = 0;
    for (int i = 0; i < stored->width * stored->height; i++) {
        float largest = glms_vec3_max(glms_vec3(exact->pixels[i]));
        brightest = fmaxf(brightest, largest);
        for (int c = 0; c < 3; c++) {
            float value = exact->pixels[i].raw[c];
            float step = steps[format].raw[c] * (format == RGB9E5 ? largest : value);
            worst = fmaxf(worst, fabsf(stored->pixels[i].raw[c] - value) / step);
        }
    }
    // GL allows rounding either way, and a little is for a shader compiled twice.
    ga_expect_at_most(ga, "largest error, in steps of the format", worst, 1.05);
    ga_expect_at_least(ga, "brightest radiance", brightest, 8);
}

static float exposure(Ga *ga, const GaImage *radiance) {
    float gain = exp2f(ga_param(ga, "stops"));
    if (!ga_param_bool(ga, "automatic"))
        return gain;
    double logs = 0;
    for (int i = 0; i < radiance->width * radiance->height; i++)
        logs +=
            logf(glms_vec4_dot(radiance->pixels[i], ga_vec4(0.2126f, 0.7152f, 0.0722f, 0)) + 1e-3f);
    return gain * 0.18f / expf((float)(logs / radiance->width / radiance->height));
}

static GaImage *blur(Ga *ga, const GaImage *image, int dx, int dy) {
    GaImage *out = ga_image(ga, image->width, image->height);
    int radius = ga_param_int(ga, "radius");
    float sigma = radius / 3.0f, total = 0;
    for (int i = -radius; i <= radius; i++) {
        float weight = expf(-0.5f * (i / sigma) * (i / sigma));
        total += weight;
        for (int y = 0, at = 0; y < out->height; y++)
            for (int x = 0; x < out->width; x++, at++)
                out->pixels[at] = glms_vec4_muladds(ga_pixel(image, x + i * dx, y + i * dy), weight,
                                                    out->pixels[at]);
    }
    for (int at = 0; at < out->width * out->height; at++)
        out->pixels[at] = glms_vec4_divs(out->pixels[at], total);
    return out;
}

typedef struct {
    const GaImage *radiance, *glow;
    float gain;
} Developed;

static GaImage *excess(Ga *ga, const GaImage *radiance, float gain) {
    GaImage *out =
        ga_image(ga, ga_groups(radiance->width, SHRINK), ga_groups(radiance->height, SHRINK));
    for (int y = 0; y < out->height * SHRINK; y++)
        for (int x = 0; x < out->width * SHRINK; x++) {
            vec4s over = glms_vec4_subs(glms_vec4_scale(ga_pixel(radiance, x, y), gain), 1);
            vec4s *sum = &out->pixels[y / SHRINK * out->width + x / SHRINK];
            *sum = glms_vec4_muladds(glms_vec4_maxv(over, GLMS_VEC4_ZERO), 1.0f / (SHRINK * SHRINK),
                                     *sum);
        }
    return out;
}

static bool predict(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Developed *d = data;
    vec4s halo = ga_sample(d->glow, ga_vec2((x + 0.5f) / (SHRINK * d->glow->width),
                                            (y + 0.5f) / (SHRINK * d->glow->height)));
    vec4s light = glms_vec4_muladds(halo, ga_param(ga, "bloom"),
                                    glms_vec4_scale(ga_pixel(d->radiance, x, y), d->gain));
    int curve = ga_param_int(ga, "curve");
    for (int c = 0; c < 3; c++) {
        float v = light.raw[c];
        const float curves[] = {(2.51f * v * v + 0.03f * v) / (2.43f * v * v + 0.59f * v + 0.14f),
                                1 - 1 / (1 + v), v};
        light.raw[c] = curves[curve];
    }
    *expected = ga_srgb_pixel(glms_vec3(light));
    return true;
}

static void equals_pipeline(Ga *ga) {
    Developed d = {.radiance = stored_radiance(ga)};
    d.gain = exposure(ga, d.radiance);
    d.glow = blur(ga, blur(ga, excess(ga, d.radiance, d.gain), 1, 0), 0, 1);
    // Rounding, and half floats in the glow. The meter sees 4,096 pixels where the CPU sees all,
    // which is worth up to 2% of exposure.
    ga_expect_predicted(ga, "the picture and the CPU's", ga_picture(ga),
                        (GaPrediction){predict, &d, .step = 4,
                                       .levels = ga_param_bool(ga, "automatic") ? 3 : 1.25f});
}

const GaInvariant hdr_invariants[] = {
    {"within_precision", within_precision, "Each format is within its precision of RGBA32F"},
    {"equals_pipeline", equals_pipeline, "Exposure, bloom and the tone curve equal the CPU's"},
    {0},
};
