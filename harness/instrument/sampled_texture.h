// The texture that a sampler uniform reads. Each function restores the active texture unit.
// Internal.
#pragma once

#include "instrument/active_programs.h"

typedef struct {
    GLenum unit, target;
    bool is_shadow;
} SampledTexture;

// False unless the uniform is a sampler with filter and wrap parameters.
bool sampled_texture_find(const ActiveUniform *uniform, SampledTexture *texture);

// A parameter of the texture, or of the sampler object that overrides it.
GLfloat sampled_texture_get_parameter(SampledTexture texture, GLenum name);
void sampled_texture_set_parameter(SampledTexture texture, GLenum name, GLfloat value);

// A parameter of level 0, such as GL_TEXTURE_INTERNAL_FORMAT.
GLint sampled_texture_get_level_parameter(SampledTexture texture, GLenum name);

bool sampled_texture_uses_mipmaps(SampledTexture texture);
