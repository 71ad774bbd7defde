// A plain encoder for BC1 to BC5. A block of 4 by 4 texels keeps two end points, and for each texel
// the number of a step between them. Drivers' own encoders differ, so the blocks are made here.
#include "sampling.h"

enum { TEXELS = 16 };

typedef vec4s *Block[TEXELS];

// The ends come first in a palette, and the steps from one to the other follow.
static uint64_t step_code(int step, int last) {
    return step == 0 ? 0 : step == last ? 1 : (uint64_t)step + 1;
}

// One channel: two 8-bit ends, the higher first, and eight steps.
static uint64_t encode_channel(Block block, int c) {
    float low = 1, high = 0;
    for (int i = 0; i < TEXELS; i++)
        low = fminf(low, block[i]->raw[c]), high = fmaxf(high, block[i]->raw[c]);
    uint64_t bits = (uint64_t)lrintf(high * 255) | (uint64_t)lrintf(low * 255) << 8;
    for (int i = 0; i < TEXELS && high > low; i++) {
        int step = (int)lrintf(7 * (high - block[i]->raw[c]) / (high - low));
        bits |= step_code(step, 7) << (16 + 3 * i);
        block[i]->raw[c] = glm_lerp(high, low, step / 7.0f);
    }
    return bits;
}

static uint64_t encode_plain_alpha(Block block) {
    uint64_t bits = 0;
    for (int i = 0; i < TEXELS; i++) {
        long alpha = lrintf(block[i]->w * 15);
        bits |= (uint64_t)alpha << 4 * i;
        block[i]->w = alpha / 15.0f;
    }
    return bits;
}

static uint64_t pack_565(vec3s color) {
    return (uint64_t)(lrintf(color.x * 31) << 11 | lrintf(color.y * 63) << 5 |
                      lrintf(color.z * 31));
}

static vec3s unpack_565(uint64_t bits) {
    return ga_vec3((bits >> 11) / 31.0f, (bits >> 5 & 63) / 63.0f, (bits & 31) / 31.0f);
}

// Colour: the two texels farthest apart as 16-bit ends, the higher first, and four steps.
static uint64_t encode_color(Block block) {
    uint64_t high = 0, low = 0;
    float widest = -1;
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        vec3s a = glms_vec3(*block[i / TEXELS]), b = glms_vec3(*block[i % TEXELS]);
        if (glms_vec3_distance2(a, b) > widest && pack_565(a) >= pack_565(b))
            widest = glms_vec3_distance2(a, b), high = pack_565(a), low = pack_565(b);
    }
    vec3s from = unpack_565(high), span = glms_vec3_sub(unpack_565(low), from);
    uint64_t bits = high | low << 16;
    for (int i = 0; i < TEXELS; i++) {
        float along = glms_vec3_dot(glms_vec3_sub(glms_vec3(*block[i]), from), span);
        int step = high == low ? 0 : (int)lrintf(3 * glm_clamp_zo(along / glms_vec3_norm2(span)));
        bits |= step_code(step, 3) << (32 + 2 * i);
        *block[i] = glms_vec4(glms_vec3_muladds(span, step / 3.0f, from), block[i]->w);
    }
    return bits;
}

static uint8_t *put(uint8_t *out, uint64_t bits) {
    for (int i = 0; i < 8; i++)
        *out++ = (uint8_t)(bits >> 8 * i);
    return out;
}

static uint8_t *encode_block(uint8_t *out, Block block, GLenum format) {
    if (format == GL_COMPRESSED_RGBA_S3TC_DXT3_EXT)
        return put(put(out, encode_plain_alpha(block)), encode_color(block));
    if (format == GL_COMPRESSED_RGBA_S3TC_DXT5_EXT)
        return put(put(out, encode_channel(block, 3)), encode_color(block));
    int channels = format == GL_COMPRESSED_RED_RGTC1 ? 1 : format == GL_COMPRESSED_RG_RGTC2 ? 2 : 3;
    for (int i = 0; i < TEXELS; i++)
        for (int c = channels; c < 4; c++)
            block[i]->raw[c] = c == 3; // what a missing channel reads as
    if (channels == 3)
        return put(out, encode_color(block));
    for (int c = 0; c < channels; c++)
        out = put(out, encode_channel(block, c));
    return out;
}

void upload_compressed(Ga *ga, GaImage *image, GLenum format) {
    uint8_t *blocks = ga_alloc(ga, (size_t)image->width, (size_t)image->height), *out = blocks;
    for (int y = 0; y < image->height; y += 4)
        for (int x = 0; x < image->width; x += 4) {
            Block block;
            for (int i = 0; i < TEXELS; i++)
                block[i] = &image->pixels[(y + i / 4) * image->width + x + i % 4];
            out = encode_block(out, block, format);
        }
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, image->width, image->height, 0,
                           (GLsizei)(out - blocks), blocks);
}
