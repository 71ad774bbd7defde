#include "instrument/fast_forward/sampling.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/observer.h"
#include "instrument/reflection.h"
#include "instrument/texture_binding.h"

static void append_samplers(SamplerCache *cache, GLuint program) {
    ResourceList uniforms = reflection_list_resources(program, RESOURCE_UNIFORM);
    // A program whose relink has failed keeps its executable, and cannot be queried.
    GLint is_linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked)
        tracker_abandon();
    for (int i = 0; i < uniforms.count; i++) {
        const Resource *uniform = &uniforms.items[i];
        for (int element = 0; !uniform->type.name && element < uniform->element_count; element++) {
            cache->samplers =
                memory_grow_array(cache->samplers, cache->sampler_count, sizeof *cache->samplers);
            cache->samplers[cache->sampler_count++] = (SamplerUniform){
                program, reflection_get_element_location(program, uniform, element), uniform->type};
        }
    }
    reflection_free_list(&uniforms);
}

static void update_cache(SamplerCache *cache, const GlCall *call) {
    active_programs_update(&cache->programs, call);
    if (memcmp(cache->listed_names, cache->programs.names, sizeof cache->listed_names) == 0)
        return;
    memcpy(cache->listed_names, cache->programs.names, sizeof cache->listed_names);
    cache->sampler_count = 0;
    for (int i = 0; i < MAX_ACTIVE_PROGRAMS && cache->listed_names[i]; i++)
        append_samplers(cache, cache->listed_names[i]);
}

static void check_binding(GLint unit, GLenum target, ReadKind read_kind) {
    GLuint name =
        texture_binding_get_name(&(TransferArguments){.addressing = ADDRESS_BY_TEXTURE_UNIT,
                                                      .texture_unit = GL_TEXTURE0 + (GLenum)unit,
                                                      .target = target});
    Storage *texture = tracker_find_storage(STORAGE_TEXTURE, name, false);
    if (texture)
        tracker_check_storage_read(texture, read_kind);
}

// A program need not have a fragment shader, so these count with one too.
static void check_fixed_function_units(ReadKind read_kind) {
    static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    GLenum active_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    // The query fails, and gives 0, in a context without the fixed-function pipeline.
    for (GLint unit = gl_get_integer(GL_MAX_TEXTURE_UNITS) - 1; unit >= 0; unit--) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; i < ARRAY_LENGTH(targets); i++)
            if (gl->IsEnabled(targets[i]))
                check_binding(unit, targets[i], read_kind);
    }
    gl->ActiveTexture(active_unit);
}

void sampling_check_draw(SamplerCache *cache, const GlCall *call, ReadKind read_kind) {
    if (!tracker_has_unreadable_texture(read_kind))
        return;
    instrument_begin_error_scope();
    update_cache(cache, call);
    for (size_t i = 0; i < cache->sampler_count; i++) {
        const SamplerUniform *sampler = &cache->samplers[i];
        if (!sampler->type.texture_target || sampler->location < 0)
            tracker_check_all(STORAGE_TEXTURE);
        else
            check_binding(
                uniform_read_value(sampler->program, sampler->location, &sampler->type).ints[0],
                sampler->type.texture_target, read_kind);
    }
    check_fixed_function_units(read_kind);
    instrument_end_error_scope();
}

void sampling_clear_cache(SamplerCache *cache) {
    active_programs_clear(&cache->programs);
    free(cache->samplers);
    *cache = (SamplerCache){0};
}
