// The float images and masks that invariants read.
#include <string.h>

#include "workload/plugin/readback.h"
#include "workload/plugin/texture.h"

GaImage *ga_image(Ga *ga, int width, int height) {
    GaImage *image = ga_alloc(ga, 1, sizeof *image);
    *image = (GaImage){width, height, ga_alloc(ga, (size_t)width * (size_t)height, sizeof(vec4s))};
    return image;
}

GaMask *ga_mask(Ga *ga, int width, int height) {
    GaMask *mask = ga_alloc(ga, 1, sizeof *mask);
    *mask = (GaMask){width, height, ga_alloc(ga, (size_t)width * (size_t)height, sizeof(bool))};
    return mask;
}

GaImage *ga_read(Ga *ga, const GaTarget *target, int attachment) {
    if (attachment < 0 || attachment >= target->color_count)
        ga_fail(ga, "the target has no colour attachment %d", attachment);
    GaImage *image = ga_image(ga, target->width, target->height);
    size_t count = (size_t)image->width * (size_t)image->height * 4;
    float *out = (float *)image->pixels;
    GLenum format = target->color[attachment]->format;
    if (format == GL_RGBA8) { // as bytes, so that every driver gives the same floats
        g_autofree uint8_t *bytes = g_malloc(count);
        readback_read_rows(target, attachment, 0, image->height, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        for (size_t i = 0; i < count; i += 4) // a pixel at a time, which is one SIMD division
            image->pixels[i / 4] =
                glms_vec4_divs(ga_vec4(bytes[i], bytes[i + 1], bytes[i + 2], bytes[i + 3]), 255);
    } else if (texture_get_texel_kind(format) == TEXELS_INTEGER) {
        g_autofree GLint *int_values = g_new(GLint, count);
        readback_read_rows(target, attachment, 0, image->height, GL_RGBA_INTEGER, GL_INT,
                           int_values);
        for (size_t i = 0; i < count; i++)
            out[i] = (float)int_values[i];
    } else {
        readback_read_rows(target, attachment, 0, image->height, GL_RGBA, GL_FLOAT, out);
    }
    return image;
}

GaImage *ga_read_depth(Ga *ga, const GaTarget *target) {
    if (!target->depth)
        ga_fail(ga, "the target has no depth attachment");
    GaImage *image = ga_image(ga, target->width, target->height);
    size_t count = (size_t)image->width * (size_t)image->height;
    g_autofree float *depth = g_new(float, count);
    g_autofree uint8_t *stencil = g_malloc0(count);
    readback_read_rows(target, READBACK_DEPTH, 0, image->height, GL_DEPTH_COMPONENT, GL_FLOAT,
                       depth);
    if (texture_get_texel_kind(target->depth->format) == TEXELS_DEPTH_STENCIL)
        readback_read_rows(target, READBACK_DEPTH, 0, image->height, GL_STENCIL_INDEX,
                           GL_UNSIGNED_BYTE, stencil);
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = ga_vec4(depth[i], stencil[i], 0, 1);
    return image;
}

const GaImage *ga_picture(Ga *ga) {
    if (!ga->screen_image)
        ga->screen_image = ga_read(ga, ga->screen, 0);
    return ga->screen_image;
}

vec4s ga_pixel(const GaImage *image, int x, int y) {
    return image->pixels[(size_t)CLAMP(y, 0, image->height - 1) * (size_t)image->width +
                         (size_t)CLAMP(x, 0, image->width - 1)];
}

float ga_levels_apart(vec4s a, vec4s b) {
    float max_difference = 0;
    for (int c = 0; c < 4; c++) {
        float difference = fabsf(a.raw[c] - b.raw[c]);
        max_difference = isnan(difference) ? INFINITY : MAX(max_difference, difference);
    }
    return max_difference * 255;
}

// Erodes one row or column: a flag stays set only if `radius` flags on both sides are set.
static void erode_line(const bool *in, bool *out, int count, size_t stride, int radius) {
    int run_length = radius; // pixels outside the image count as set
    for (int i = 0; i < count + radius; i++) {
        run_length = i >= count || in[(size_t)i * stride] ? run_length + 1 : 0;
        if (i >= radius)
            out[(size_t)(i - radius) * stride] = run_length > 2 * radius;
    }
}

GaMask *ga_mask_shrink(Ga *ga, const GaMask *mask, int radius) {
    GaMask *eroded_rows = ga_mask(ga, mask->width, mask->height),
           *eroded = ga_mask(ga, mask->width, mask->height);
    size_t width = (size_t)mask->width;
    for (size_t y = 0; y < (size_t)mask->height; y++)
        erode_line(mask->at + y * width, eroded_rows->at + y * width, mask->width, 1, radius);
    for (size_t x = 0; x < width; x++)
        erode_line(eroded_rows->at + x, eroded->at + x, mask->height, width, radius);
    return eroded;
}

GaMask *ga_mask_smooth(Ga *ga, const GaImage *image, float levels) {
    static const int neighbor_offsets[4][2] = {
        {1, 0}, {-1, 1}, {0, 1}, {1, 1}}; // each pair is visited once
    GaMask *mask = ga_mask(ga, image->width, image->height);
    memset(mask->at, true, (size_t)image->width * (size_t)image->height);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int i = 0; i < 4; i++) {
                int u = x + neighbor_offsets[i][0], v = y + neighbor_offsets[i][1];
                if (u < 0 || u >= image->width || v >= image->height)
                    continue;
                int index = y * image->width + x, neighbor_index = v * image->width + u;
                if (ga_levels_apart(image->pixels[index], image->pixels[neighbor_index]) > levels)
                    mask->at[index] = mask->at[neighbor_index] = false;
            }
    return mask;
}
