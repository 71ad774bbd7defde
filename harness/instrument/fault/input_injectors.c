// Faults in what shaders read: textures, uniforms, attributes and storage buffers.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/fault/injectors.h"
#include "instrument/memory.h"

enum { ATTRIBUTE_COUNT = 16, STORAGE_BINDING_COUNT = 8 }; // the minimums that GL guarantees
enum { HALF_FLOAT_SIGNIFICAND_BITS = 11 };

static bool runs_shaders(const GlCall *call) {
    return call->operation == OPERATION_DRAW || call->operation == OPERATION_DISPATCH;
}

// Returns the number of uniforms in `context->programs` that the call reads.
static int load_uniforms(FaultContext *context, const GlCall *call) {
    if (!runs_shaders(call))
        return 0;
    active_programs_update(&context->programs, call);
    return context->programs.uniform_count;
}

static void apply_texture_parameter(const StateValue *state) {
    sampled_texture_set_parameter(state->texture, state->name, state->float_values[0]);
}

// All values are read first: two samplers may share a texture, and a substitution applied to its
// own result could reverse it.
static bool substitute_sampling(const Fault *fault, const GlCall *call, FaultContext *context,
                                bool mipmaps_only) {
    int uniform_count = load_uniforms(context, call), original_count = 0;
    StateValue *originals = NULL;
    for (int i = 0; i < uniform_count; i++) {
        SampledTexture texture;
        if (!sampled_texture_find(&context->programs.uniforms[i], &texture) ||
            (mipmaps_only && !sampled_texture_uses_mipmaps(texture)))
            continue;
        for (size_t j = 0; j < ARRAY_LENGTH(fault->operands) && fault->operands[j]; j++) {
            GLenum name = fault->operands[j];
            if ((name == GL_TEXTURE_COMPARE_FUNC && !texture.is_shadow) ||
                (name == GL_TEXTURE_LOD_BIAS && gl_get_capabilities()->is_es))
                continue;
            originals = memory_grow_array(originals, (size_t)original_count, sizeof *originals);
            originals[original_count++] =
                (StateValue){apply_texture_parameter, name, .texture = texture,
                             .float_values = {sampled_texture_get_parameter(texture, name)}};
        }
    }
    bool altered_any = false;
    for (int i = 0; i < original_count; i++) {
        StateValue altered = originals[i];
        GLint integer_part = (GLint)altered.float_values[0]; // a LOD bias keeps its fraction
        altered.float_values[0] +=
            (GLfloat)(fault_substitute_value(fault, integer_part) - integer_part);
        altered_any |= fault_override_state(context, &originals[i], &altered);
    }
    free(originals);
    return altered_any;
}

bool inject_sampling_substitution(const Fault *fault, GlCall *call, FaultContext *context) {
    return substitute_sampling(fault, call, context, false);
}

bool inject_mipmap_substitution(const Fault *fault, GlCall *call, FaultContext *context) {
    return substitute_sampling(fault, call, context, true);
}

// Without a current program, glUniform*() addresses the program pipeline's active program.
static void apply_uniform(const StateValue *state) {
    ValueType type = value_type_describe(state->name);
    UniformValue value;
    memcpy(value.floats, state->float_values, sizeof value.floats);
    GLuint pipeline = gl_get_integer(GL_CURRENT_PROGRAM)
                          ? 0
                          : (GLuint)gl_get_integer(GL_PROGRAM_PIPELINE_BINDING);
    GLint active_program = 0;
    if (pipeline) {
        gl->GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &active_program);
        gl->ActiveShaderProgram(pipeline, state->program);
    }
    uniform_write_value(state->index, &type, &value);
    if (pipeline)
        gl->ActiveShaderProgram(pipeline, (GLuint)active_program);
}

static StateValue read_float_uniform(const ActiveUniform *uniform) {
    StateValue state = {apply_uniform, uniform->type.id, uniform->location,
                        .program = uniform->program};
    UniformValue value = uniform_read_value(uniform->program, uniform->location, &uniform->type);
    memcpy(state.float_values, value.floats, sizeof state.float_values);
    return state;
}

bool inject_stale_uniforms(const Fault *fault, GlCall *call, FaultContext *context) {
    bool altered_any = false;
    for (int i = 0, count = load_uniforms(context, call); i < count; i++) {
        ActiveUniform *uniform = &context->programs.uniforms[i];
        if (uniform->type.id != fault->operands[0] && uniform->type.id != fault->operands[1])
            continue;
        StateValue original = read_float_uniform(uniform), altered = original;
        if (uniform->has_previous_value)
            memcpy(altered.float_values, uniform->previous_value.floats,
                   sizeof altered.float_values);
        memcpy(uniform->previous_value.floats, original.float_values, sizeof original.float_values);
        uniform->has_previous_value = true;
        altered_any |= fault_override_state(context, &original, &altered);
    }
    return altered_any;
}

static float truncate_to_half_precision(float value) {
    int exponent = 0;
    float fraction = frexpf(value, &exponent);
    return ldexpf(truncf(ldexpf(fraction, HALF_FLOAT_SIGNIFICAND_BITS)),
                  exponent - HALF_FLOAT_SIGNIFICAND_BITS);
}

bool inject_half_precision(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    bool altered_any = false;
    for (int i = 0, count = load_uniforms(context, call); i < count; i++) {
        const ActiveUniform *uniform = &context->programs.uniforms[i];
        if (uniform->type.scalar_type != GL_FLOAT)
            continue;
        StateValue original = read_float_uniform(uniform), altered = original;
        for (size_t j = 0; j < ARRAY_LENGTH(altered.float_values); j++)
            altered.float_values[j] = truncate_to_half_precision(original.float_values[j]);
        altered_any |= fault_override_state(context, &original, &altered);
    }
    return altered_any;
}

// glVertexAttribDivisor() would also reset the attribute's binding to its own index.
static void apply_divisor(const StateValue *state) {
    GLint binding = state->index;
    if (gl_has_version(43, 31)) {
        gl->GetVertexAttribiv((GLuint)state->index, GL_VERTEX_ATTRIB_BINDING, &binding);
        gl->VertexBindingDivisor((GLuint)binding, (GLuint)state->int_values[0]);
    }
    // Vertex array 0, which OpenGL ES allows, rejects the call above.
    if (binding == state->index)
        gl->VertexAttribDivisor((GLuint)state->index, (GLuint)state->int_values[0]);
}

// All divisors are read first, since attributes may share a binding.
bool inject_doubled_divisors(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    if (call->operation != OPERATION_DRAW ||
        (call->draw.source == DRAW_DIRECT && call->draw.instance_count == 1))
        return false;
    GLint divisors[ATTRIBUTE_COUNT] = {0};
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++)
        gl->GetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &divisors[i]);
    bool altered_any = false;
    for (GLint i = 0; i < ATTRIBUTE_COUNT; i++)
        altered_any |= fault_override_state(
            context, &(StateValue){apply_divisor, .index = i, .int_values = {divisors[i]}},
            &(StateValue){apply_divisor, .index = i,
                          .int_values = {(GLint)(2 * (GLuint)divisors[i])}});
    return altered_any;
}

// The indices in StateValue.int_values. A size of 0 binds the whole buffer.
enum { RANGE_BUFFER, RANGE_OFFSET, RANGE_SIZE };

static void apply_storage_range(const StateValue *state) {
    const GLint *range = state->int_values;
    GLuint generic_binding = (GLuint)gl_get_integer(GL_SHADER_STORAGE_BUFFER_BINDING);
    GLuint index = (GLuint)state->index, buffer = (GLuint)range[RANGE_BUFFER];
    if (range[RANGE_SIZE])
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, range[RANGE_OFFSET],
                            range[RANGE_SIZE]);
    else
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, generic_binding);
}

static GLint get_storage_buffer_size(GLuint buffer) {
    GLint generic_binding = gl_get_integer(GL_SHADER_STORAGE_BUFFER_BINDING), size = 0;
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gl->GetBufferParameteriv(GL_SHADER_STORAGE_BUFFER, GL_BUFFER_SIZE, &size);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)generic_binding);
    return size;
}

bool inject_halved_storage_ranges(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    if (!runs_shaders(call) || !gl_get_capabilities()->storage_buffers)
        return false;
    bool altered_any = false;
    for (GLuint i = 0; i < STORAGE_BINDING_COUNT; i++) {
        StateValue original = {apply_storage_range, .index = (GLint)i};
        GLint *range = original.int_values;
        gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, &range[RANGE_BUFFER]);
        if (!range[RANGE_BUFFER])
            continue;
        gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_START, i, &range[RANGE_OFFSET]);
        gl->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &range[RANGE_SIZE]);
        GLint size = range[RANGE_SIZE] ? range[RANGE_SIZE]
                                       : get_storage_buffer_size((GLuint)range[RANGE_BUFFER]);
        // A buffer below 128 bytes holds counters, and keeps its size.
        StateValue altered = original;
        altered.int_values[RANGE_SIZE] = size / 128 * 64;
        altered_any |= size >= 128 && fault_override_state(context, &original, &altered);
    }
    return altered_any;
}
