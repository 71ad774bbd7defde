#include "instrument/sampled_texture.h"

#include "instrument/capabilities.h"

bool sampled_texture_find(const ActiveUniform *uniform, SampledTexture *texture) {
    GLenum target = uniform->type.texture_target;
    if (!target || target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_2D_MULTISAMPLE ||
        target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        return false;
    GLint unit = uniform_read_value(uniform->program, uniform->location, &uniform->type).ints[0];
    *texture = (SampledTexture){GL_TEXTURE0 + (GLenum)unit, target, uniform->type.is_shadow};
    return true;
}

// Returns the unit that was active.
static GLenum activate_unit(GLenum unit) {
    GLenum previous_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(unit);
    return previous_unit;
}

// A sampler object on the active unit overrides the texture's parameters, except the swizzle.
static GLuint get_overriding_sampler(GLenum name) {
    bool is_swizzle = name >= GL_TEXTURE_SWIZZLE_R && name <= GL_TEXTURE_SWIZZLE_A;
    return is_swizzle || !gl_get_capabilities()->sampler_objects
               ? 0
               : (GLuint)gl_get_integer(GL_SAMPLER_BINDING);
}

GLfloat sampled_texture_get_parameter(SampledTexture texture, GLenum name) {
    GLenum previous_unit = activate_unit(texture.unit);
    GLuint sampler = get_overriding_sampler(name);
    GLfloat value = 0;
    if (sampler)
        gl->GetSamplerParameterfv(sampler, name, &value);
    else
        gl->GetTexParameterfv(texture.target, name, &value);
    gl->ActiveTexture(previous_unit);
    return value;
}

void sampled_texture_set_parameter(SampledTexture texture, GLenum name, GLfloat value) {
    GLenum previous_unit = activate_unit(texture.unit);
    GLuint sampler = get_overriding_sampler(name);
    if (sampler)
        gl->SamplerParameterf(sampler, name, value);
    else
        gl->TexParameterf(texture.target, name, value);
    gl->ActiveTexture(previous_unit);
}

GLint sampled_texture_get_level_parameter(SampledTexture texture, GLenum name) {
    GLenum previous_unit = activate_unit(texture.unit);
    GLint value = 0;
    gl->GetTexLevelParameteriv(
        texture.target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : texture.target, 0,
        name, &value);
    gl->ActiveTexture(previous_unit);
    return value;
}

bool sampled_texture_uses_mipmaps(SampledTexture texture) {
    GLenum filter = (GLenum)sampled_texture_get_parameter(texture, GL_TEXTURE_MIN_FILTER);
    return filter != GL_NEAREST && filter != GL_LINEAR;
}
