#include "instrument/texture_binding.h"

#include "instrument/capabilities.h"
#include "instrument/memory.h"

static const struct {
    GLenum target, binding;
} targets[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
};

bool texture_binding_is_cube_face(GLenum target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

GLuint texture_binding_get_name(const TransferArguments *transfer) {
    if (transfer->addressing == ADDRESS_BY_NAME)
        return transfer->name;
    GLenum target =
        texture_binding_is_cube_face(transfer->target) ? GL_TEXTURE_CUBE_MAP : transfer->target;
    GLenum active_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    if (transfer->addressing == ADDRESS_BY_TEXTURE_UNIT)
        gl->ActiveTexture(transfer->texture_unit);
    GLuint name = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(targets); i++)
        if (targets[i].target == target)
            name = (GLuint)gl_get_integer(targets[i].binding);
    gl->ActiveTexture(active_unit);
    return name;
}

// Not every context can query a texture's target, but binding it to any other target fails.
void texture_binding_query_size(GLuint name, GLint level, GLint *width, GLint *height) {
    for (size_t i = 0; i < ARRAY_LENGTH(targets); i++) {
        GLenum target = targets[i].target;
        GLuint previous_name = (GLuint)gl_get_integer(targets[i].binding);
        gl->BindTexture(target, name);
        if ((GLuint)gl_get_integer(targets[i].binding) != name)
            continue;
        GLenum image = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
        gl->GetTexLevelParameteriv(image, level, GL_TEXTURE_WIDTH, width);
        gl->GetTexLevelParameteriv(image, level, GL_TEXTURE_HEIGHT, height);
        gl->BindTexture(target, previous_name);
        return;
    }
}
