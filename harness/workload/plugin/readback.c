#include "workload/plugin/readback.h"

#include <math.h>

#include "instrument/entry_points.h"
#include "workload/plugin/saved_state.h"
#include "workload/plugin/texture.h"

// Makes a single-sample copy of the bound read framebuffer, and binds that for reading instead.
static void resolve_samples(const GaTarget *target, int attachment, GLuint *framebuffer,
                            GLuint *renderbuffer) {
    bool depth = attachment == READBACK_DEPTH;
    GLenum format = (depth ? target->depth : target->color[attachment])->format;
    GLenum attachment_point = !depth ? GL_COLOR_ATTACHMENT0
                              : texture_get_texel_kind(format) == TEXELS_DEPTH
                                  ? GL_DEPTH_ATTACHMENT
                                  : GL_DEPTH_STENCIL_ATTACHMENT;
    GLuint previous_renderbuffer = saved_state_get_binding(GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, format, target->width, target->height);
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous_renderbuffer);
    gl->GenFramebuffers(1, framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, *framebuffer);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment_point, GL_RENDERBUFFER,
                                *renderbuffer);
    WriteRestrictions restrictions = saved_state_disable_write_restrictions();
    gl->BlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                        depth ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    saved_state_restore_write_restrictions(&restrictions);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, *framebuffer);
}

void readback_read_rows(const GaTarget *target, int attachment, int bottom, int row_count,
                        GLenum pixel_format, GLenum type, void *out) {
    static const GLenum pack_parameters[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
                                             GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                                             GL_PACK_SWAP_BYTES};
    GLint read_buffer = 0, saved_values[G_N_ELEMENTS(pack_parameters)];
    FramebufferBindings framebuffers = saved_state_get_framebuffers();
    GLuint pack_buffer = saved_state_get_binding(GL_PIXEL_PACK_BUFFER_BINDING);
    for (size_t i = 0; i < G_N_ELEMENTS(pack_parameters); i++) {
        gl->GetIntegerv(pack_parameters[i], &saved_values[i]);
        gl->PixelStorei(pack_parameters[i], pack_parameters[i] == GL_PACK_ALIGNMENT);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    gl->GetIntegerv(GL_READ_BUFFER, &read_buffer);
    if (attachment != READBACK_DEPTH)
        gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)attachment);

    GLuint framebuffer = 0, renderbuffer = 0;
    if (target->samples > 1)
        resolve_samples(target, attachment, &framebuffer, &renderbuffer);
    gl->ReadPixels(0, bottom, target->width, row_count, pixel_format, type, out);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &renderbuffer);

    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    gl->ReadBuffer((GLenum)read_buffer);
    saved_state_restore_framebuffers(framebuffers);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
    for (size_t i = 0; i < G_N_ELEMENTS(pack_parameters); i++)
        gl->PixelStorei(pack_parameters[i], saved_values[i]);
}

Image *readback_read_image(const GaTarget *target, int attachment) {
    Image *image = image_new(target->width, target->height, 8);
    if (attachment == READBACK_DEPTH) {
        readback_read_rows(target, attachment, 0, image->height, GL_DEPTH_COMPONENT,
                           GL_UNSIGNED_BYTE, image->data);
        for (size_t i = (size_t)image->width * (size_t)image->height; i-- > 0;) {
            uint8_t gray = image->data[i], *pixel = &image->data[i * 4];
            pixel[0] = pixel[1] = pixel[2] = gray;
            pixel[3] = 255;
        }
    } else {
        bool integer = texture_get_texel_kind(target->color[attachment]->format) == TEXELS_INTEGER;
        readback_read_rows(target, attachment, 0, image->height,
                           integer ? GL_RGBA_INTEGER : GL_RGBA, GL_UNSIGNED_BYTE, image->data);
    }
    image_flip(image);
    return image;
}

int readback_count_strip_rows(const GaTarget *target) {
    enum { STRIP_PIXELS = 1 << 20 };
    return MIN(target->height, MAX(1, STRIP_PIXELS / target->width));
}

bool readback_find_nan(const GaTarget *target, int attachment, int channel_count, int *x, int *y) {
    int strip_rows = readback_count_strip_rows(target);
    g_autofree float *samples = g_new(float, (size_t)target->width *(size_t)strip_rows * 4);
    for (int bottom = 0; bottom < target->height; bottom += strip_rows) {
        int row_count = MIN(strip_rows, target->height - bottom);
        readback_read_rows(target, attachment, bottom, row_count, GL_RGBA, GL_FLOAT, samples);
        for (int i = 0; i < row_count * target->width * 4; i++)
            if (isnan(samples[i]) && i % 4 < channel_count) {
                *x = i / 4 % target->width;
                *y = target->height - 1 - bottom - i / 4 / target->width;
                return true;
            }
    }
    return false;
}
