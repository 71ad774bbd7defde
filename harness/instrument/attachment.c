#include "instrument/attachment.h"

#include "instrument/capabilities.h"
#include "instrument/texture_binding.h"

GLint attachment_get_parameter(GLenum target, GLenum attachment, GLenum name) {
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(target, attachment, name, &value);
    return value;
}

static void query_renderbuffer_size(GLuint name, ImageSize *size) {
    GLuint previous_name = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &size->width);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &size->height);
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous_name);
}

ImageSize attachment_query_size(GLenum target, GLenum attachment) {
    ImageSize size = {0};
    GLuint name =
        (GLuint)attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    GLint type =
        attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_RENDERBUFFER)
        query_renderbuffer_size(name, &size);
    else if (type == GL_TEXTURE)
        texture_binding_query_size(
            name,
            attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
            &size.width, &size.height);
    return size;
}
