#include "preload/capture.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/attachment.h"
#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/texture_binding.h"
#include "preload/pixel_reader.h"
#include "preload/window.h"

typedef struct {
    int width, height;
    bool is_opaque;
} BufferInfo;

// Before OpenGL ES 3, a framebuffer has one binding point and one color buffer.
static bool has_read_buffers(void) {
    return gl_has_version(10, 30);
}

static void bind_framebuffers(GLuint draw_name, GLuint read_name) {
    gl->BindFramebuffer(GL_FRAMEBUFFER, draw_name);
    if (has_read_buffers() && read_name != draw_name)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, read_name);
}

static BufferInfo describe_attachment(GLenum attachment) {
    ImageSize size = attachment_query_size(GL_FRAMEBUFFER, attachment);
    return (BufferInfo){.width = size.width, .height = size.height};
}

static BufferInfo describe_surface(const Context *context, const Surface *surface) {
    WindowGeometry geometry;
    if (window_get_geometry(surface->window, &geometry))
        return (BufferInfo){geometry.width, geometry.height, .is_opaque = !geometry.has_alpha};
    BufferInfo info = {0};
    if (surface->handle)
        context->system->get_surface_size(surface, &info.width, &info.height);
    return info;
}

// In OpenGL ES, GL_BACK also names the only buffer of a single-buffered surface.
static GLenum get_shown_buffer(void) {
    return gl_get_capabilities()->is_es || gl_get_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT;
}

// Of the bound framebuffer, `name`.
static GLenum select_buffer(CaptureKind kind, GLuint name) {
    if (!has_read_buffers())
        return name ? GL_COLOR_ATTACHMENT0 : GL_BACK;
    if (kind == CAPTURE_SHOWN_BUFFER)
        return get_shown_buffer();
    if (kind != CAPTURE_DRAW_BUFFER)
        return (GLenum)gl_get_integer(GL_READ_BUFFER);
    GLint buffer = GL_NONE, buffer_count = gl_get_integer(GL_MAX_DRAW_BUFFERS);
    for (GLint i = 0; i < buffer_count && !buffer; i++)
        buffer = gl_get_integer(GL_DRAW_BUFFER0 + (GLenum)i);
    return (GLenum)buffer;
}

static void flip_rows(const CapturedImage *image) {
    size_t row_size = (size_t)image->width * 4;
    uint8_t *spare_row = memory_allocate(1, row_size);
    for (int y = 0; y < image->height / 2; y++) {
        uint8_t *top = image->pixels + (size_t)y * row_size;
        uint8_t *bottom = image->pixels + (size_t)(image->height - 1 - y) * row_size;
        memcpy(spare_row, top, row_size);
        memcpy(top, bottom, row_size);
        memcpy(bottom, spare_row, row_size);
    }
    free(spare_row);
}

static const char *read_framebuffer(const Context *context, CaptureSource source,
                                    CapturedImage *image) {
    GLuint name = source.name;
    bind_framebuffers(name, name);
    GLenum buffer = select_buffer(source.kind, name);
    BufferInfo info =
        name ? describe_attachment(buffer) : describe_surface(context, &context->read_surface);
    if (!buffer || info.width <= 0 || info.height <= 0)
        return "the frame's framebuffer has no color buffer";
    // Desktop GL reports sRGB for any window that could encode, but its swap averages raw values.
    bool is_srgb = (name || gl_get_capabilities()->is_es) &&
                   attachment_get_parameter(GL_FRAMEBUFFER, buffer,
                                            GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;

    size_t byte_count = (size_t)info.width * (size_t)info.height * 4;
    *image = (CapturedImage){info.width, info.height, memory_allocate(1, byte_count)};
    GLenum previous_buffer = (GLenum)gl_get_integer(GL_READ_BUFFER);
    bool selects_buffer = has_read_buffers() && buffer != previous_buffer;
    if (selects_buffer)
        gl->ReadBuffer(buffer);
    bool succeeded = pixel_reader_read(info.width, info.height, gl_get_integer(GL_SAMPLES) > 0,
                                       is_srgb, image->pixels);
    bind_framebuffers(name, name);
    if (selects_buffer)
        gl->ReadBuffer(previous_buffer);
    flip_rows(image);
    for (size_t i = 3; (info.is_opaque || source.is_opaque) && i < byte_count; i += 4)
        image->pixels[i] = UINT8_MAX;
    return succeeded ? NULL : "the frame's color buffer cannot be read as RGBA colors";
}

static const char *read_texture(const Context *context, CaptureSource source,
                                CapturedImage *image) {
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    bind_framebuffers(framebuffer, framebuffer);
    if (texture_binding_is_cube_face(source.target))
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, source.target, source.name,
                                 source.level);
    else
        gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, source.name, source.level);
    const char *error =
        read_framebuffer(context, (CaptureSource){CAPTURE_READ_BUFFER, .name = framebuffer}, image);
    gl->DeleteFramebuffers(1, &framebuffer);
    return error;
}

const char *capture_read_image(const Context *context, CaptureSource source, CapturedImage *image) {
    *image = (CapturedImage){0};
    if (!context)
        return "no GL context was current at the frame's end";
    instrument_begin_error_scope();
    gl->Finish(); // a driver may read a front buffer from the X server
    GLuint draw_name = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint read_name = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING);
    const char *error = source.kind == CAPTURE_TEXTURE ? read_texture(context, source, image)
                                                       : read_framebuffer(context, source, image);
    bind_framebuffers(draw_name, read_name);
    instrument_end_error_scope();
    return error;
}
