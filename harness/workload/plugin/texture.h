// The internal functions behind <glassay/texture.h>.
#pragma once

#include "workload/plugin/internal.h"

// As ga_texture(), multisampled when `samples` is above 1.
GaTexture *texture_new(Ga *ga, GaTextureDesc desc, int samples);

typedef enum {
    TEXELS_NORMALIZED,
    TEXELS_FLOAT,
    TEXELS_INTEGER,
    TEXELS_DEPTH,
    TEXELS_DEPTH_STENCIL
} TexelKind;

TexelKind texture_get_texel_kind(GLenum format);
