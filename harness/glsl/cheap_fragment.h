// Cheaper variants of a fragment shader, for GLSL 1.10 to 4.60 and GLSL ES 1.00 to 3.20.
//
// They rely on the compiler to remove the code that no longer reaches an output. Each function
// returns source that the caller frees, or NULL as glsl_rewriter_emit() does.
#pragma once

#include "glsl/preprocessor.h"

// fetches.c

// Whether the shader calls a built-in texture lookup, including the legacy and extension forms.
bool glsl_has_fetches(const GlslShader *shader);

// Each fetch of float texels returns a grey. With `keep_coordinates` the grey depends slightly on
// the coordinates, so that their arithmetic remains. Integer texels often control loops, and are
// still fetched. Also returns NULL if there is no fetch.
char *glsl_remove_fetches(const GlslShader *shader, bool keep_coordinates);

// trivial_shader.c

// An active input or output, as GL reports it.
typedef struct {
    const char *name;  // "uv" or "Block.member"; for an array, without the final "[0]"
    const char *type;  // "vec2", "mat3x4"; NULL for any other type that converts to float
    int element_count; // 0 if it is not an array
} GlslVariable;

// Built-in variables (gl_TexCoord, gl_FragColor) are found in the source, and ignored in the lists.
typedef struct {
    const GlslVariable *inputs, *outputs;
    size_t input_count, output_count;
    bool keep_side_effects; // call the original main() first
    bool keep_alpha;        // for alpha to coverage or the alpha test; implies keep_side_effects
} GlslTrivialOptions;

// Whether the shader does more than write colours: a discard, a depth write or a store.
bool glsl_has_side_effects(const GlslShader *shader);

// Every output becomes a colour computed from the sum of the inputs that the shader reads, so that
// the linker keeps the vertex work behind them. Also returns NULL if there is no main().
char *glsl_create_trivial_shader(const GlslShader *shader, const GlslTrivialOptions *options);
