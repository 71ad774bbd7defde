// WebGL initializes every variable to zero, and many Shadertoy shaders depend on it:
// "for (float i; i++ < 9.;)". OpenGL leaves them undefined.
#pragma once

#include "glsl/rewriter.h"

// Adds an initializer to each scalar, vector and matrix variable that has none.
void glsl_zero_initialize_variables(GlslRewriter *rewriter);
