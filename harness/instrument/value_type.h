// GLSL types, and the transfer of a uniform's value to and from the driver.
#pragma once

#include <stdbool.h>

#include "instrument/entry_points.h"

typedef struct {
    const char *name; // as in GLSL; NULL for an opaque type: a sampler, an image or a counter
    GLenum id;        // GL_FLOAT_VEC3
    // GL_FLOAT, GL_DOUBLE, GL_INT, GL_UNSIGNED_INT, GL_BOOL, GL_INT64_ARB or
    // GL_UNSIGNED_INT64_ARB. An opaque type has GL_INT.
    GLenum scalar_type;
    int column_count, row_count; // a vector has one column
    GLenum texture_target;       // of a sampler, and otherwise 0
    bool is_shadow;
} ValueType;

ValueType value_type_describe(GLenum id);

// NULL unless `name` is a scalar, vector or matrix type.
const ValueType *value_type_find_by_name(const char *name);

// One value of any type, with matrices in column-major order. Booleans are `ints`.
typedef union {
    GLdouble doubles[16];
    GLfloat floats[16];
    GLint ints[16];
    GLuint uints[16];
    GLint64 int64s[4];
} UniformValue;

// Unused components are 0.
UniformValue uniform_read_value(GLuint program, GLint location, const ValueType *type);

// Sets a uniform of the current program. These two use the driver's functions, unobserved.
void uniform_write_value(GLint location, const ValueType *type, const UniformValue *value);

// The same, through the current context's observers, on behalf of a workload.
void uniform_submit_value(GLint location, const ValueType *type, const UniformValue *value);
