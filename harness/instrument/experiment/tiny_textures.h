// 2x2 textures with point filtering on the last texture units, for VARIANT_TINY_TEXTURES.
#pragma once

#include "instrument/experiment/program_table.h"

enum { TINY_TEXTURE_KIND_COUNT = 7 };

// Zero-initialised, one for each context.
typedef struct {
    Observer observer;
    GLuint names[TINY_TEXTURE_KIND_COUNT]; // 0 until a program needs the texture
} TinyTextures;

// Returns the unit of the texture for a type of sampler, and adds that texture to the program's
// `tiny_texture_mask`. Returns -1 for any other type.
GLint tiny_textures_reserve_unit(Program *program, GLenum sampler_type);

// Binds the textures that the programs need, except on a unit where the workload has its own.
void tiny_textures_attach(TinyTextures *textures, ProgramTable *programs);
void tiny_textures_detach(TinyTextures *textures);
