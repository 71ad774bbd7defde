#include "instrument/reflection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/program_sources.h"

// Far above GLSL's limit of 1024 characters for one identifier, as a name may be a path of them.
enum { MAX_NAME_SIZE = 8192 };

static GLint get_program_parameter(GLuint program, GLenum name) {
    GLint value = 0;
    gl->GetProgramiv(program, name, &value);
    return value;
}

static GLint get_resource_property(GLuint program, GLenum interface, GLuint index, GLenum name) {
    GLint value = 0;
    gl->GetProgramResourceiv(program, interface, index, 1, &name, 1, NULL, &value);
    return value;
}

static GLuint count_resources(GLuint program, GLenum interface) {
    GLint count = 0;
    gl->GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static Resource *append_resource(ResourceList *list, const char *name, GLuint index) {
    list->items = memory_grow_array(list->items, (size_t)list->count, sizeof(Resource));
    list->items[list->count] =
        (Resource){memory_copy_string(name), index,       .element_count = 1, .location = -1,
                   .block_index = -1,        .offset = -1};
    return &list->items[list->count++];
}

// Returns NULL for a built-in variable.
static Resource *append_variable(ResourceList *list, const char *name, GLuint index, GLenum type,
                                 GLint element_count) {
    if (strncmp(name, "gl_", 3) == 0)
        return NULL;
    Resource *variable = append_resource(list, name, index);
    size_t length = strlen(name);
    bool has_subscript = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    if (has_subscript)
        variable->name[length - 3] = '\0';
    variable->type = value_type_describe(type);
    variable->is_array = has_subscript || element_count > 1;
    variable->element_count = element_count > 1 ? element_count : 1;
    return variable;
}

static GLbitfield get_referencing_stages(GLuint program, GLuint index) {
    const Capabilities *capabilities = gl_get_capabilities();
    if (!capabilities->program_interface_query)
        return GL_ALL_SHADER_BITS;
    const struct {
        GLenum property;
        GLbitfield bit;
        bool supported;
    } stages[] = {
        {GL_REFERENCED_BY_VERTEX_SHADER, GL_VERTEX_SHADER_BIT, true},
        {GL_REFERENCED_BY_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT,
         capabilities->tessellation},
        {GL_REFERENCED_BY_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT,
         capabilities->tessellation},
        {GL_REFERENCED_BY_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT, gl_has_version(32, 32)},
        {GL_REFERENCED_BY_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, true},
        {GL_REFERENCED_BY_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT, capabilities->compute_shaders}};
    GLbitfield bits = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(stages); i++)
        if (stages[i].supported &&
            get_resource_property(program, GL_UNIFORM, index, stages[i].property))
            bits |= stages[i].bit;
    return bits;
}

static GLint get_uniform_property(GLuint program, GLuint index, GLenum name) {
    GLint value = 0;
    gl->GetActiveUniformsiv(program, 1, &index, name, &value);
    return value;
}

static void list_uniforms(ResourceList *list, GLuint program) {
    GLuint count = (GLuint)get_program_parameter(program, GL_ACTIVE_UNIFORMS);
    for (GLuint i = 0; i < count; i++) {
        char name[MAX_NAME_SIZE];
        GLint element_count = 0;
        GLenum type = 0;
        gl->GetActiveUniform(program, i, sizeof name, NULL, &element_count, &type, name);
        Resource *uniform = append_variable(list, name, i, type, element_count);
        if (!uniform)
            continue;
        uniform->location = gl->GetUniformLocation(program, name);
        uniform->stages = get_referencing_stages(program, i);
        if (uniform->location >= 0 || !gl_get_capabilities()->uniform_buffers)
            continue;
        uniform->block_index = get_uniform_property(program, i, GL_UNIFORM_BLOCK_INDEX);
        uniform->offset = get_uniform_property(program, i, GL_UNIFORM_OFFSET);
        uniform->array_stride = get_uniform_property(program, i, GL_UNIFORM_ARRAY_STRIDE);
        uniform->matrix_stride = get_uniform_property(program, i, GL_UNIFORM_MATRIX_STRIDE);
        uniform->is_row_major = get_uniform_property(program, i, GL_UNIFORM_IS_ROW_MAJOR);
    }
}

static void list_uniform_blocks(ResourceList *list, GLuint program) {
    GLuint count = (GLuint)get_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS);
    for (GLuint i = 0; i < count; i++) {
        char name[MAX_NAME_SIZE];
        gl->GetActiveUniformBlockName(program, i, sizeof name, NULL, name);
        Resource *block = append_resource(list, name, i);
        gl->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_BINDING, &block->binding);
        gl->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_DATA_SIZE, &block->data_size);
    }
}

static void list_storage_blocks(ResourceList *list, GLuint program) {
    const GLenum interface = GL_SHADER_STORAGE_BLOCK;
    for (GLuint i = 0, count = count_resources(program, interface); i < count; i++) {
        char name[MAX_NAME_SIZE];
        gl->GetProgramResourceName(program, interface, i, sizeof name, NULL, name);
        Resource *block = append_resource(list, name, i);
        block->binding = get_resource_property(program, interface, i, GL_BUFFER_BINDING);
        block->data_size = get_resource_property(program, interface, i, GL_BUFFER_DATA_SIZE);
    }
}

static void list_stage_variables(ResourceList *list, GLuint program, GLenum interface) {
    for (GLuint i = 0, count = count_resources(program, interface); i < count; i++) {
        char name[MAX_NAME_SIZE];
        gl->GetProgramResourceName(program, interface, i, sizeof name, NULL, name);
        Resource *variable = append_variable(
            list, name, i, (GLenum)get_resource_property(program, interface, i, GL_TYPE),
            get_resource_property(program, interface, i, GL_ARRAY_SIZE));
        if (!variable)
            continue;
        variable->location = get_resource_property(program, interface, i, GL_LOCATION);
        if (interface == GL_PROGRAM_OUTPUT && !gl_get_capabilities()->is_es)
            variable->location_index =
                get_resource_property(program, interface, i, GL_LOCATION_INDEX);
    }
}

static void list_attributes(ResourceList *list, GLuint program) {
    GLuint count = (GLuint)get_program_parameter(program, GL_ACTIVE_ATTRIBUTES);
    for (GLuint i = 0; i < count; i++) {
        char name[MAX_NAME_SIZE];
        GLint element_count = 0;
        GLenum type = 0;
        gl->GetActiveAttrib(program, i, sizeof name, NULL, &element_count, &type, name);
        Resource *attribute = append_variable(list, name, i, type, element_count);
        if (attribute)
            attribute->location = gl->GetAttribLocation(program, name);
    }
}

// GL 3.3 and ES 3.0 can confirm the name of a fragment output, but cannot enumerate them.
static void append_if_output(ResourceList *list, GLuint program, const GlslToken *token,
                             GLenum type) {
    GLint location = gl->GetFragDataLocation(program, token->text);
    Resource *output = location < 0 || reflection_find_resource(list, token->text)
                           ? NULL
                           : append_variable(list, token->text, (GLuint)list->count, type, 1);
    if (!output)
        return;
    output->location = location;
    output->location_index = gl_has_version(33, 0) ? gl->GetFragDataIndex(program, token->text) : 0;
    output->is_array = true;
    output->element_count = 0;
    for (bool exists = true; exists; output->element_count += exists) {
        char *element_name = reflection_format_element_name(output, output->element_count);
        exists = gl->GetFragDataLocation(program, element_name) >= 0;
        free(element_name);
    }
    output->is_array = output->element_count > 1 || glsl_token_equals(token + 1, "[");
    output->element_count += output->element_count == 0;
}

static void list_declared_outputs(ResourceList *list, GLuint program, const char *source) {
    GlslShader *shader = shader_preprocess(source);
    bool is_output_declaration = false;
    const ValueType *type = NULL;
    for (const GlslToken *token = shader->tokens.items; token->kind != GLSL_TOKEN_END; token++) {
        if (glsl_token_matches(token, "out|;|{")) {
            is_output_declaration = glsl_token_equals(token, "out");
            type = NULL;
        } else if (is_output_declaration && !type) {
            type = value_type_find_by_name(token->text);
        } else if (type && token->kind == GLSL_TOKEN_IDENTIFIER) {
            append_if_output(list, program, token, type->id);
        }
    }
    glsl_shader_free(shader);
}

static void list_fragment_outputs(ResourceList *list, GLuint program) {
    ProgramSources sources = program_sources_copy(program);
    for (int i = 0; i < sources.shader_count; i++)
        if (sources.shaders[i].stage == GL_FRAGMENT_SHADER)
            list_declared_outputs(list, program, sources.shaders[i].text);
    program_sources_free(&sources);
}

static void list_feedback_varyings(ResourceList *list, GLuint program) {
    GLuint count = (GLuint)get_program_parameter(program, GL_TRANSFORM_FEEDBACK_VARYINGS);
    for (GLuint i = 0; i < count; i++) {
        char name[MAX_NAME_SIZE];
        GLsizei element_count = 0;
        GLenum type = 0;
        gl->GetTransformFeedbackVarying(program, i, sizeof name, NULL, &element_count, &type, name);
        append_resource(list, name, i)->type = value_type_describe(type);
    }
}

ResourceList reflection_list_resources(GLuint program, ResourceKind kind) {
    const Capabilities *capabilities = gl_get_capabilities();
    bool has_interface_query = capabilities->program_interface_query;
    ResourceList list = {0};
    if (!program || !get_program_parameter(program, GL_LINK_STATUS))
        return list;
    if (kind == RESOURCE_UNIFORM)
        list_uniforms(&list, program);
    else if (kind == RESOURCE_UNIFORM_BLOCK && capabilities->uniform_buffers)
        list_uniform_blocks(&list, program);
    else if (kind == RESOURCE_STORAGE_BLOCK && capabilities->storage_buffers && has_interface_query)
        list_storage_blocks(&list, program);
    else if (kind == RESOURCE_INPUT && has_interface_query)
        list_stage_variables(&list, program, GL_PROGRAM_INPUT);
    else if (kind == RESOURCE_INPUT)
        list_attributes(&list, program);
    else if (kind == RESOURCE_OUTPUT && has_interface_query)
        list_stage_variables(&list, program, GL_PROGRAM_OUTPUT);
    else if (kind == RESOURCE_OUTPUT && gl_has_version(30, 30))
        list_fragment_outputs(&list, program);
    else if (kind == RESOURCE_FEEDBACK_VARYING && capabilities->transform_feedback)
        list_feedback_varyings(&list, program);
    return list;
}

void reflection_free_list(ResourceList *list) {
    for (int i = 0; i < list->count; i++)
        free(list->items[i].name);
    free(list->items);
    *list = (ResourceList){0};
}

const Resource *reflection_find_resource(const ResourceList *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return &list->items[i];
    return NULL;
}

char *reflection_format_element_name(const Resource *resource, int element) {
    size_t size = strlen(resource->name) + sizeof "[-2147483648]";
    char *name = memory_allocate(size, 1);
    if (resource->is_array)
        snprintf(name, size, "%s[%d]", resource->name, element);
    else
        snprintf(name, size, "%s", resource->name);
    return name;
}

GLint reflection_get_element_location(GLuint program, const Resource *uniform, int element) {
    if (element == 0 || uniform->location < 0)
        return uniform->location;
    char *name = reflection_format_element_name(uniform, element);
    GLint location = gl->GetUniformLocation(program, name);
    free(name);
    return location;
}
