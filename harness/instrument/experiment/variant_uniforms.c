#include "instrument/experiment/variant_uniforms.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/experiment/tiny_textures.h"
#include "instrument/memory.h"
#include "instrument/reflection.h"

static UniformSlot *ensure_slot(Program *program, GLint location) {
    while (program->uniform_slot_count <= location) {
        size_t count = (size_t)program->uniform_slot_count++;
        program->uniform_slots =
            memory_grow_array(program->uniform_slots, count, sizeof(UniformSlot));
        program->uniform_slots[count] = (UniformSlot){0};
    }
    return &program->uniform_slots[location];
}

static void create_slots(Program *program, const ResourceList *uniforms) {
    for (const Resource *uniform = uniforms->items; uniform < uniforms->items + uniforms->count;
         uniform++) {
        GLint next_location = -1;
        for (int element = uniform->element_count - 1; element >= 0; element--) {
            GLint location = reflection_get_element_location(program->name, uniform, element);
            if (location < 0)
                continue;
            *ensure_slot(program, location) =
                (UniformSlot){uniform->type, uniform->is_array, .next_location = next_location};
            next_location = location;
        }
    }
}

static void map_uniform(Program *program, VariantKind kind, const Resource *uniform) {
    const GLbitfield vertex_stages =
        GL_VERTEX_SHADER_BIT | GL_GEOMETRY_SHADER_BIT | GL_TESS_EVALUATION_SHADER_BIT;
    ProgramVariant *variant = &program->variants[kind];
    GLint tiny_unit = kind == VARIANT_TINY_TEXTURES && !(uniform->stages & vertex_stages)
                          ? tiny_textures_reserve_unit(program, uniform->type.id)
                          : -1;
    for (int element = 0; element < uniform->element_count; element++) {
        GLint location = reflection_get_element_location(program->name, uniform, element);
        if (location < 0)
            continue;
        char *name = reflection_format_element_name(uniform, element);
        GLint variant_location = gl->GetUniformLocation(variant->name, name);
        free(name);
        if (tiny_unit >= 0)
            gl->Uniform1i(variant_location, tiny_unit);
        else
            variant->locations[location] = variant_location;
    }
}

void variant_uniforms_map(Program *program, VariantKind kind) {
    ProgramVariant *variant = &program->variants[kind];
    ResourceList uniforms = reflection_list_resources(program->name, RESOURCE_UNIFORM);
    if (!program->uniform_slots && uniforms.count > 0)
        create_slots(program, &uniforms);
    variant->locations = memory_allocate((size_t)program->uniform_slot_count, sizeof(GLint));
    for (GLint location = 0; location < program->uniform_slot_count; location++)
        variant->locations[location] = -1;
    gl->UseProgram(variant->name);
    for (int i = 0; i < uniforms.count; i++)
        map_uniform(program, kind, &uniforms.items[i]);
    reflection_free_list(&uniforms);
}

static void copy_block_bindings(GLuint source, GLuint destination, ResourceKind kind,
                                PFNGLUNIFORMBLOCKBINDINGPROC bind_block) {
    ResourceList source_blocks = reflection_list_resources(source, kind);
    ResourceList blocks = reflection_list_resources(destination, kind);
    for (int i = 0; i < blocks.count; i++) {
        const Resource *original = reflection_find_resource(&source_blocks, blocks.items[i].name);
        // OpenGL ES cannot rebind a storage block, so there the bindings never differ.
        if (original && original->binding != blocks.items[i].binding)
            bind_block(destination, blocks.items[i].index, (GLuint)original->binding);
    }
    reflection_free_list(&source_blocks);
    reflection_free_list(&blocks);
}

void variant_uniforms_copy(const Program *program, const ProgramVariant *variant) {
    gl->UseProgram(variant->name);
    for (GLint location = 0; location < program->uniform_slot_count; location++) {
        if (variant->locations[location] < 0)
            continue;
        const ValueType *type = &program->uniform_slots[location].type;
        UniformValue value = uniform_read_value(program->name, location, type);
        uniform_write_value(variant->locations[location], type, &value);
    }
    copy_block_bindings(program->name, variant->name, RESOURCE_UNIFORM_BLOCK,
                        gl->UniformBlockBinding);
    copy_block_bindings(program->name, variant->name, RESOURCE_STORAGE_BLOCK,
                        gl->ShaderStorageBlockBinding);
}

void variant_uniforms_flush(Program *program) {
    if (!program->has_pending_uniforms)
        return;
    program->has_pending_uniforms = false;
    gl->UseProgram(program->name);
    for (GLint location = 0; location < program->uniform_slot_count; location++) {
        UniformSlot *slot = &program->uniform_slots[location];
        if (!slot->is_pending)
            continue;
        slot->is_pending = false;
        // The command takes either `values` or `components`, and may ignore `program`.
        GlCall call = {slot->command, .uniform = {.transpose = slot->transpose,
                                                  .program = program->name,
                                                  .location = location,
                                                  .count = 1,
                                                  .values = &slot->value}};
        memcpy(&call.uniform.components, &slot->value, sizeof call.uniform.components);
        call_invoke_driver(call);
    }
}

static size_t get_scalar_size(GLenum type) {
    return type == GL_FLOAT || type == GL_INT || type == GL_UNSIGNED_INT ? 4 : 8;
}

static bool is_update_valid(const UniformSlot *slot, const UniformArguments *update) {
    const ValueType *type = &slot->type;
    // Any 32-bit type sets a boolean, and a 64-bit handle sets a bindless sampler or image.
    bool has_scalar_type =
        update->scalar_type == type->scalar_type ||
        (type->scalar_type == GL_BOOL && get_scalar_size(update->scalar_type) == 4) ||
        (!type->name && update->scalar_type == GL_UNSIGNED_INT64_ARB);
    return has_scalar_type && update->column_count == type->column_count &&
           update->row_count == type->row_count && update->count >= 0 &&
           (update->count <= 1 || slot->is_array);
}

bool variant_uniforms_record(Program *program, const GlCall *call) {
    const UniformArguments *update = &call->uniform;
    GLint location = update->location;
    if (location < 0 || location >= program->uniform_slot_count ||
        !is_update_valid(&program->uniform_slots[location], update))
        return false;
    size_t size =
        get_scalar_size(update->scalar_type) * (size_t)(update->column_count * update->row_count);
    const char *values = update->values ? update->values : (const void *)&update->components;
    for (GLsizei i = 0; i < update->count && location >= 0; i++, values += size) {
        UniformSlot *slot = &program->uniform_slots[location];
        slot->is_pending = true;
        slot->command = call->command;
        slot->transpose = update->transpose;
        memcpy(&slot->value, values, size);
        location = slot->next_location;
    }
    program->has_pending_uniforms = true;
    return true;
}
