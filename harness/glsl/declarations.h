// What a shader declares, found without a parser. `tokens` are either sequence of a GlslShader.
#pragma once

#include "glsl/token.h"

// `array_length` is 0 unless the declaration gives it as one number.
typedef void GlslUniformCallback(void *user_data, const char *name, int array_length);

// Visits each uniform, and the name, members and instance of each uniform block.
void glsl_visit_uniforms(GlslTokens tokens, GlslUniformCallback *callback, void *user_data);

// Whether the declaration of the variable `name` has a `location` qualifier.
bool glsl_has_explicit_location(GlslTokens tokens, const char *name);

bool glsl_defines_main(GlslTokens tokens);
