// Textures, from pixels or from a function.
#pragma once

#include <glassay/maths.h>
#include <glassay/technique.h>

typedef struct {
    GLuint id;
    GLenum target, format;
    int width, height, layers;
} GaTexture;

// The colour at a texel's centre. `uv` is in (0, 1); `layer` is the array layer or the cube face.
typedef vec4s GaTexelFunction(vec2s uv, int layer, const void *data);

typedef struct {
    int width;
    int height;    // default: the width
    int layers;    // of GL_TEXTURE_2D_ARRAY or GL_TEXTURE_3D
    GLenum target; // default GL_TEXTURE_2D; also those two and GL_TEXTURE_CUBE_MAP
    GLenum format; // default GL_RGBA8
    // The minification filter; default GL_LINEAR. With a mipmap filter, mipmaps are generated.
    // Magnification is nearest for the GL_NEAREST* filters, and otherwise linear.
    GLenum filter;
    GLenum wrap; // default GL_REPEAT
    // The contents: a function, or RGBA pixels, bottom row first. With neither they are undefined.
    GaTexelFunction *texel;
    const void *data; // for `texel`
    const void *pixels;
    GLenum pixel_type; // default GL_UNSIGNED_BYTE; also GL_UNSIGNED_SHORT and GL_FLOAT
} GaTextureDesc;

// Leaves the texture bound to the active unit, for further glTexParameter calls.
GaTexture *ga_texture(Ga *ga, GaTextureDesc desc);
