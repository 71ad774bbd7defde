// The shader sources that each program of a share group was linked from. They remain available
// after the workload has detached, deleted or replaced its shaders.
#pragma once

#include "glsl/preprocessor.h"
#include "instrument/call.h"

typedef struct {
    GLenum stage;
    char *text; // as the workload supplied it; empty for a binary shader
} ShaderSource;

typedef struct {
    ShaderSource *shaders;
    int shader_count;
} ProgramSources;

// Returns a copy of the record in the current share group. It has no shaders for a program that
// was loaded from a binary, or linked through `gl`.
ProgramSources program_sources_copy(GLuint program);
void program_sources_free(ProgramSources *sources);

// Returns what a shader object holds. The caller frees the text.
ShaderSource shader_read_source(GLuint shader);

// Returns the shader that a link call passes as text, if any. The caller frees the text.
ShaderSource link_copy_source(const LinkArguments *link);

// Preprocesses as the current context's compiler would, for glsl_shader_free().
GlslShader *shader_preprocess(const char *text);
