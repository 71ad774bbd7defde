// GLSL programs and their uniforms.
#pragma once

#include <glassay/maths.h>
#include <glassay/technique.h>
#include <glassay/texture.h>

// Stages are file names, relative to the technique's directory. Names that begin "glassay/" are the
// shared GLSL. `#include "file"` and `#pragma once` work, and errors give the real file and line.
// A file without #version gets "#version 330 core".
typedef struct {
    const char *vertex; // default "glassay/fullscreen.vert", unless `compute` is set
    const char *control, *evaluation, *geometry, *fragment, *compute;
    const char *defines;  // "NAME NAME=VALUE ...", for every stage
    const char *feedback; // transform feedback outputs, interleaved, with a space between
} GaProgramDesc;

typedef struct GaProgram GaProgram;

// Attributes named position, normal, uv and tangent are bound to locations 0 to 3.
GaProgram *ga_program(Ga *ga, GaProgramDesc desc);
GLuint ga_program_id(const GaProgram *program);

// Makes the program current. The ga_uniform functions set its uniforms.
void ga_use(Ga *ga, GaProgram *program);

// A name that appears nowhere in the program's source ends the case. A uniform that the compiler
// optimised away is -1 here, and is ignored by the setters.
GLint ga_uniform(Ga *ga, const char *name);

void ga_uniform_int(Ga *ga, const char *name, int value);
void ga_uniform_float(Ga *ga, const char *name, float value);
void ga_uniform_vec2(Ga *ga, const char *name, vec2s value);
void ga_uniform_vec3(Ga *ga, const char *name, vec3s value);
void ga_uniform_vec4(Ga *ga, const char *name, vec4s value);
void ga_uniform_mat3(Ga *ga, const char *name, mat3s value);
void ga_uniform_mat4(Ga *ga, const char *name, mat4s value);

// Binds the texture to a unit that the program keeps for this sampler, counting from 0.
void ga_uniform_texture(Ga *ga, const char *name, const GaTexture *texture);
