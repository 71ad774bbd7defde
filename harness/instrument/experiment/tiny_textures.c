#include "instrument/experiment/tiny_textures.h"

#include "instrument/capabilities.h"
#include "instrument/memory.h"

static const struct {
    GLenum sampler_type, binding;
} kinds[TINY_TEXTURE_KIND_COUNT] = {
    {GL_SAMPLER_2D, GL_TEXTURE_BINDING_2D},
    {GL_SAMPLER_2D_SHADOW, GL_TEXTURE_BINDING_2D},
    {GL_SAMPLER_3D, GL_TEXTURE_BINDING_3D},
    {GL_SAMPLER_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_SAMPLER_2D_ARRAY_SHADOW, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_SAMPLER_CUBE, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_SAMPLER_CUBE_SHADOW, GL_TEXTURE_BINDING_CUBE_MAP},
};

static GLint get_unit(int kind) {
    return gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1 - kind;
}

GLint tiny_textures_reserve_unit(Program *program, GLenum sampler_type) {
    for (int kind = 0; kind < TINY_TEXTURE_KIND_COUNT; kind++)
        if (kinds[kind].sampler_type == sampler_type) {
            program->tiny_texture_mask |= 1u << kind;
            return get_unit(kind);
        }
    return -1;
}

static void upload_grey(const ValueType *sampler) {
    GLubyte colors[8][4];
    GLushort depths[8];
    for (size_t i = 0; i < ARRAY_LENGTH(depths); i++) {
        depths[i] = 0x8000;
        for (int channel = 0; channel < 4; channel++)
            colors[i][channel] = (GLubyte[]){128, 115, 140, 255}[channel];
    }
    GLenum target = sampler->texture_target;
    GLint internal_format = sampler->is_shadow ? GL_DEPTH_COMPONENT16 : GL_RGBA;
    GLenum format = sampler->is_shadow ? GL_DEPTH_COMPONENT : GL_RGBA;
    GLenum type = sampler->is_shadow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE;
    const void *texels = sampler->is_shadow ? (void *)depths : colors;
    if (target == GL_TEXTURE_2D)
        gl->TexImage2D(target, 0, internal_format, 2, 2, 0, format, type, texels);
    else if (target == GL_TEXTURE_CUBE_MAP)
        for (GLenum face = 0; face < 6; face++)
            gl->TexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, internal_format, 2, 2, 0,
                           format, type, texels);
    else
        gl->TexImage3D(target, 0, internal_format, 2, 2, 2, 0, format, type, texels);
}

// Defines the bound texture. In the caller's error scope, state that the context lacks is ignored.
static void define_texture(const ValueType *sampler) {
    static const GLenum unpack_parameters[] = {
        GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_ROWS,
        GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};
    GLint saved_values[ARRAY_LENGTH(unpack_parameters)];
    GLuint unpack_buffer = (GLuint)gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < ARRAY_LENGTH(unpack_parameters); i++) {
        saved_values[i] = gl_get_integer(unpack_parameters[i]);
        gl->PixelStorei(unpack_parameters[i], unpack_parameters[i] == GL_UNPACK_ALIGNMENT);
    }
    upload_grey(sampler);
    for (size_t i = 0; i < ARRAY_LENGTH(unpack_parameters); i++)
        gl->PixelStorei(unpack_parameters[i], saved_values[i]);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer);

    GLenum target = sampler->texture_target;
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (sampler->is_shadow)
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void bind_texture(TinyTextures *textures, int kind) {
    ValueType sampler = value_type_describe(kinds[kind].sampler_type);
    bool is_new = !textures->names[kind];
    if (is_new)
        gl->GenTextures(1, &textures->names[kind]);
    gl->BindTexture(sampler.texture_target, textures->names[kind]);
    if (is_new)
        define_texture(&sampler);
}

// Binds the kinds in `mask`, and unbinds the others.
static void update_bindings(TinyTextures *textures, unsigned mask) {
    instrument_begin_error_scope();
    GLenum active_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    for (int kind = 0; kind < TINY_TEXTURE_KIND_COUNT; kind++) {
        bool is_needed = mask >> kind & 1;
        if (!is_needed && !textures->names[kind])
            continue;
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)get_unit(kind));
        GLuint bound_name = (GLuint)gl_get_integer(kinds[kind].binding);
        if (is_needed && !bound_name)
            bind_texture(textures, kind);
        else if (!is_needed && bound_name == textures->names[kind])
            gl->BindTexture(value_type_describe(kinds[kind].sampler_type).texture_target, 0);
    }
    gl->ActiveTexture(active_unit);
    instrument_end_error_scope();
}

static CallAction hide_texture(void *data, GlCall *call) {
    const TinyTextures *textures = data;
    const GetStateArguments *get = &call->get_state;
    for (int kind = 0; kind < TINY_TEXTURE_KIND_COUNT; kind++) {
        if (get->name != kinds[kind].binding || !textures->names[kind])
            continue;
        if (!get->indexed && (GLuint)gl_get_integer(get->name) == textures->names[kind]) {
            call_answer_query(call, &(GLint){0}, 1);
            return CALL_DROP;
        }
    }
    return CALL_FORWARD;
}

void tiny_textures_attach(TinyTextures *textures, ProgramTable *programs) {
    unsigned mask = 0;
    const Program *program;
    for (size_t i = 0; (program = program_table_get(programs, i)); i++)
        mask |= program->tiny_texture_mask;
    update_bindings(textures, mask);
    textures->observer = (Observer){OPERATION_BIT(GET_STATE), hide_texture, .data = textures};
    instrument_attach_observer(&textures->observer);
}

void tiny_textures_detach(TinyTextures *textures) {
    instrument_detach_observer(&textures->observer);
    update_bindings(textures, 0);
}
