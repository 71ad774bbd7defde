#include "instrument/value_type.h"

#include <string.h>

#include "instrument/commands.h"
#include "instrument/memory.h"

enum { GL_SAMPLER_EXTERNAL_OES = 0x8D66, GL_TEXTURE_EXTERNAL_OES = 0x8D65 };

typedef struct {
    ValueType type;
    GlCommand setter;
} TypeEntry;

// clang-format off
#define NUMERIC(name, id, scalar, columns, rows, setter) \
    {{name, id, scalar, columns, rows, 0, false}, COMMAND_glUniform##setter}
#define VECTORS(name, prefix, scalar, suffix, setter) \
    NUMERIC(name, scalar##suffix, scalar##suffix, 1, 1, 1##setter), \
    NUMERIC(prefix "vec2", scalar##_VEC2##suffix, scalar##suffix, 1, 2, 2##setter), \
    NUMERIC(prefix "vec3", scalar##_VEC3##suffix, scalar##suffix, 1, 3, 3##setter), \
    NUMERIC(prefix "vec4", scalar##_VEC4##suffix, scalar##suffix, 1, 4, 4##setter)
#define MATRICES(size, columns, rows) \
    NUMERIC("mat" #size, GL_FLOAT_MAT##size, GL_FLOAT, columns, rows, Matrix##size##fv), \
    NUMERIC("dmat" #size, GL_DOUBLE_MAT##size, GL_DOUBLE, columns, rows, Matrix##size##dv)
#define SAMPLER(id, target, shadow) {{NULL, id, GL_INT, 1, 1, target, shadow}, COMMAND_glUniform1iv}
#define SAMPLERS(shape, target) \
    SAMPLER(GL_SAMPLER_##shape, target, false), SAMPLER(GL_INT_SAMPLER_##shape, target, false), \
    SAMPLER(GL_UNSIGNED_INT_SAMPLER_##shape, target, false)
#define SAMPLERS_WITH_SHADOW(shape, target) \
    SAMPLERS(shape, target), SAMPLER(GL_SAMPLER_##shape##_SHADOW, target, true)

static const TypeEntry entries[] = {
    VECTORS("float", "", GL_FLOAT, , fv),
    VECTORS("int", "i", GL_INT, , iv),
    VECTORS("uint", "u", GL_UNSIGNED_INT, , uiv),
    VECTORS("bool", "b", GL_BOOL, , iv),
    MATRICES(4, 4, 4), MATRICES(3, 3, 3), MATRICES(2, 2, 2),
    MATRICES(2x3, 2, 3), MATRICES(2x4, 2, 4), MATRICES(3x2, 3, 2),
    MATRICES(3x4, 3, 4), MATRICES(4x2, 4, 2), MATRICES(4x3, 4, 3),
    VECTORS("double", "d", GL_DOUBLE, , dv),
    VECTORS("int64_t", "i64", GL_INT64, _ARB, i64vARB),
    VECTORS("uint64_t", "u64", GL_UNSIGNED_INT64, _ARB, ui64vARB),
    SAMPLERS_WITH_SHADOW(1D, GL_TEXTURE_1D),
    SAMPLERS_WITH_SHADOW(2D, GL_TEXTURE_2D),
    SAMPLERS_WITH_SHADOW(CUBE, GL_TEXTURE_CUBE_MAP),
    SAMPLERS_WITH_SHADOW(1D_ARRAY, GL_TEXTURE_1D_ARRAY),
    SAMPLERS_WITH_SHADOW(2D_ARRAY, GL_TEXTURE_2D_ARRAY),
    SAMPLERS_WITH_SHADOW(CUBE_MAP_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY),
    SAMPLERS_WITH_SHADOW(2D_RECT, GL_TEXTURE_RECTANGLE),
    SAMPLERS(3D, GL_TEXTURE_3D),
    SAMPLERS(BUFFER, GL_TEXTURE_BUFFER),
    SAMPLERS(2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE),
    SAMPLERS(2D_MULTISAMPLE_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY),
    SAMPLER(GL_SAMPLER_EXTERNAL_OES, GL_TEXTURE_EXTERNAL_OES, false),
};
// clang-format on

static TypeEntry find_entry(GLenum id) {
    for (size_t i = 0; i < ARRAY_LENGTH(entries); i++)
        if (entries[i].type.id == id)
            return entries[i];
    return (TypeEntry)SAMPLER(id, 0, false);
}

ValueType value_type_describe(GLenum id) {
    return find_entry(id).type;
}

const ValueType *value_type_find_by_name(const char *name) {
    for (size_t i = 0; i < ARRAY_LENGTH(entries); i++)
        if (entries[i].type.name && strcmp(entries[i].type.name, name) == 0)
            return &entries[i].type;
    return NULL;
}

UniformValue uniform_read_value(GLuint program, GLint location, const ValueType *type) {
    UniformValue value = {0};
    if (type->scalar_type == GL_FLOAT)
        gl->GetUniformfv(program, location, value.floats);
    else if (type->scalar_type == GL_DOUBLE)
        gl->GetUniformdv(program, location, value.doubles);
    else if (type->scalar_type == GL_UNSIGNED_INT)
        gl->GetUniformuiv(program, location, value.uints);
    else if (type->scalar_type == GL_INT || type->scalar_type == GL_BOOL)
        gl->GetUniformiv(program, location, value.ints);
    else
        ((PFNGLGETUNIFORMI64VARBPROC)instrument_find_driver_function(
            type->scalar_type == GL_INT64_ARB ? "glGetUniformi64vARB" : "glGetUniformui64vARB"))(
            program, location, value.int64s);
    return value;
}

static GlCall make_setter_call(GLint location, const ValueType *type, const UniformValue *value) {
    GlCommand setter = find_entry(type->id).setter;
    if (type->scalar_type == GL_INT64_ARB || type->scalar_type == GL_UNSIGNED_INT64_ARB)
        instrument_find_driver_function(command_names[setter]); // only core commands are preloaded
    return (GlCall){
        setter,
        .uniform = {.location = location,
                    .count = 1,
                    .scalar_type = type->scalar_type == GL_BOOL ? GL_INT : type->scalar_type,
                    .column_count = type->column_count,
                    .row_count = type->row_count,
                    .values = value}};
}

void uniform_write_value(GLint location, const ValueType *type, const UniformValue *value) {
    GlCall call = make_setter_call(location, type, value);
    invoke_driver(&call);
}

void uniform_submit_value(GLint location, const ValueType *type, const UniformValue *value) {
    GlCall call = make_setter_call(location, type, value);
    dispatch_call(&call);
}
