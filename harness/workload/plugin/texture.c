#include "workload/plugin/texture.h"

TexelKind texture_get_texel_kind(GLenum format) {
    switch (format) {
    case GL_R16F:
    case GL_RG16F:
    case GL_RGB16F:
    case GL_RGBA16F:
    case GL_R32F:
    case GL_RG32F:
    case GL_RGB32F:
    case GL_RGBA32F:
    case GL_R11F_G11F_B10F:
    case GL_RGB9_E5:
        return TEXELS_FLOAT;
    case GL_DEPTH_COMPONENT16:
    case GL_DEPTH_COMPONENT24:
    case GL_DEPTH_COMPONENT32:
    case GL_DEPTH_COMPONENT32F:
        return TEXELS_DEPTH;
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8:
        return TEXELS_DEPTH_STENCIL;
    default: // GL numbers its integer formats in two contiguous ranges
        return (format >= GL_R8I && format <= GL_RG32UI) ||
                       (format >= GL_RGBA32UI && format <= GL_RGB8I)
                   ? TEXELS_INTEGER
                   : TEXELS_NORMALIZED;
    }
}

static float *evaluate_texels(const GaTextureDesc *desc) {
    vec4s *texels = g_new(vec4s, (size_t)desc->width * (size_t)desc->height * (size_t)desc->layers);
    vec4s *out = texels;
    for (int layer = 0; layer < desc->layers; layer++)
        for (int y = 0; y < desc->height; y++)
            for (int x = 0; x < desc->width; x++)
                *out++ = desc->texel(ga_vec2((x + 0.5f) / desc->width, (y + 0.5f) / desc->height),
                                     layer, desc->data);
    return texels->raw;
}

// Drivers differ in how they round floats to 8 bits, so this converts them in place.
static void quantize_samples(float *samples, size_t count) {
    uint8_t *bytes = (uint8_t *)samples;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)lrintf(glm_clamp_zo(samples[i]) * 255);
}

static void upload_pixels(const GaTextureDesc *desc, const uint8_t *pixels, GLenum type) {
    GLenum pixel_format = GL_RGBA;
    TexelKind kind = texture_get_texel_kind(desc->format);
    if (kind == TEXELS_INTEGER)
        pixel_format = GL_RGBA_INTEGER;
    else if (kind == TEXELS_DEPTH)
        pixel_format = GL_DEPTH_COMPONENT;
    else if (kind == TEXELS_DEPTH_STENCIL)
        pixel_format = GL_DEPTH_STENCIL, type = GL_UNSIGNED_INT_24_8;
    if (desc->target == GL_TEXTURE_2D_ARRAY || desc->target == GL_TEXTURE_3D) {
        glTexImage3D(desc->target, 0, (GLint)desc->format, desc->width, desc->height, desc->layers,
                     0, pixel_format, type, pixels);
        return;
    }
    size_t texel_size = type == GL_UNSIGNED_BYTE ? 4 : type == GL_UNSIGNED_SHORT ? 8 : 16;
    size_t face_size = (size_t)desc->width * (size_t)desc->height * texel_size;
    GLenum first_face =
        desc->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : desc->target;
    for (GLuint face = 0; face < (GLuint)desc->layers; face++)
        glTexImage2D(first_face + face, 0, (GLint)desc->format, desc->width, desc->height, 0,
                     pixel_format, type, pixels ? pixels + face * face_size : NULL);
}

static void upload_contents(const GaTextureDesc *desc) {
    if (!desc->texel) {
        upload_pixels(desc, desc->pixels, desc->pixel_type);
        return;
    }
    g_autofree float *samples = evaluate_texels(desc);
    bool is_8_bit =
        desc->format == GL_RGBA8 || desc->format == GL_SRGB8_ALPHA8 || desc->format == GL_R8;
    if (is_8_bit)
        quantize_samples(samples,
                         (size_t)desc->width * (size_t)desc->height * (size_t)desc->layers * 4);
    upload_pixels(desc, (const uint8_t *)samples, is_8_bit ? GL_UNSIGNED_BYTE : GL_FLOAT);
}

static void set_sampling_parameters(const GaTextureDesc *desc) {
    GLenum filter = desc->filter;
    bool nearest = filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST ||
                   filter == GL_NEAREST_MIPMAP_LINEAR;
    glTexParameteri(desc->target, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(desc->target, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(desc->target, GL_TEXTURE_WRAP_S, (GLint)desc->wrap);
    glTexParameteri(desc->target, GL_TEXTURE_WRAP_T, (GLint)desc->wrap);
    glTexParameteri(desc->target, GL_TEXTURE_WRAP_R, (GLint)desc->wrap);
    if (filter != GL_NEAREST && filter != GL_LINEAR)
        glGenerateMipmap(desc->target);
}

GaTexture *texture_new(Ga *ga, GaTextureDesc desc, int samples) {
    desc.height = desc.height ? desc.height : desc.width;
    desc.target = samples > 1   ? GL_TEXTURE_2D_MULTISAMPLE
                  : desc.target ? desc.target
                                : GL_TEXTURE_2D;
    desc.layers = desc.target == GL_TEXTURE_CUBE_MAP ? 6 : MAX(desc.layers, 1);
    desc.format = desc.format ? desc.format : GL_RGBA8;
    desc.filter = desc.filter ? desc.filter : GL_LINEAR;
    desc.wrap = desc.wrap ? desc.wrap : GL_REPEAT;
    desc.pixel_type = desc.pixel_type ? desc.pixel_type : GL_UNSIGNED_BYTE;
    int max_dimension = MAX(desc.width, desc.height);
    if (MIN(desc.width, desc.height) < 1 || max_dimension > IMAGE_MAX_SIDE)
        session_raise_error(ga->session, SESSION_ERROR_INPUT,
                            "a texture of %dx%d: width and height must be from 1 to %d", desc.width,
                            desc.height, IMAGE_MAX_SIDE);
    GLint max_texture_size = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_texture_size);
    if (max_dimension > max_texture_size)
        session_raise_unsupported(ga->session,
                                  ga_format(ga, "textures of %d pixels a side", max_dimension));

    GaTexture *texture = ga_alloc(ga, 1, sizeof *texture);
    *texture = (GaTexture){0, desc.target, desc.format, desc.width, desc.height, desc.layers};
    glGenTextures(1, &texture->id);
    glBindTexture(desc.target, texture->id);
    if (samples > 1) {
        glTexImage2DMultisample(desc.target, samples, desc.format, desc.width, desc.height, true);
    } else {
        upload_contents(&desc);
        set_sampling_parameters(&desc);
    }
    return texture;
}

GaTexture *ga_texture(Ga *ga, GaTextureDesc desc) {
    return texture_new(ga, desc, 1);
}
