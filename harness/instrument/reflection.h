// The active resources of a linked program, on desktop GL 2.0 or later and on OpenGL ES.
// The queries go to the driver unobserved, and raise no error for a valid program.
#pragma once

#include "instrument/value_type.h"

typedef enum {
    RESOURCE_UNIFORM, // block members and samplers included
    RESOURCE_UNIFORM_BLOCK,
    RESOURCE_STORAGE_BLOCK,
    RESOURCE_INPUT,  // of the first stage; without program interface queries, only attributes
    RESOURCE_OUTPUT, // of the last stage; without them, only the fragment shader's
    RESOURCE_FEEDBACK_VARYING,
} ResourceKind;

// A field that does not apply to the kind of resource is 0, or -1 where 0 would be valid.
typedef struct {
    char *name;   // of a uniform, input or output array: without its final "[0]"
    GLuint index; // among the program's resources of its kind
    ValueType type;
    bool is_array;
    int element_count; // 1 if it is no array
    GLint location;
    GLint location_index; // of a fragment output, for dual-source blending
    // GL_VERTEX_SHADER_BIT and so on, of the stages that refer to a uniform. All bits are set if
    // the driver lacks program interface queries.
    GLbitfield stages;

    // A uniform in a block:
    GLint block_index, offset, array_stride, matrix_stride;
    bool is_row_major;

    // A block:
    GLint binding, data_size;
} Resource;

typedef struct {
    Resource *items;
    int count;
} ResourceList;

// Leaves out built-in inputs, outputs and uniforms. Empty if the program is not linked.
ResourceList reflection_list_resources(GLuint program, ResourceKind kind);
void reflection_free_list(ResourceList *list);

// NULL if there is no resource of that name.
const Resource *reflection_find_resource(const ResourceList *list, const char *name);

// Returns "name[element]" for an array, and otherwise the name. The caller frees it.
char *reflection_format_element_name(const Resource *resource, int element);

// The location of one element of a uniform; -1 if it is inactive or in a block.
GLint reflection_get_element_location(GLuint program, const Resource *uniform, int element);
