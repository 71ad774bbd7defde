#include "preload/pixel_reader.h"

#include <math.h>
#include <stdlib.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

enum { PACK_INVERT_MESA = 0x8758, PACK_REVERSE_ROW_ORDER_ANGLE = 0x93A4 };

typedef struct {
    GLenum name;
    bool is_transfer; // of glPixelTransfer(), as opposed to glPixelStore()
    GLfloat neutral_value;
} PixelParameter;

static const PixelParameter parameters[] = {
    {GL_PACK_ALIGNMENT, false, 4}, {GL_PACK_ROW_LENGTH, false, 0},
    {GL_PACK_SKIP_ROWS, false, 0}, {GL_PACK_SKIP_PIXELS, false, 0},
    {PACK_INVERT_MESA, false, 0},  {PACK_REVERSE_ROW_ORDER_ANGLE, false, 0},
    {GL_MAP_COLOR, true, 0},       {GL_RED_SCALE, true, 1},
    {GL_GREEN_SCALE, true, 1},     {GL_BLUE_SCALE, true, 1},
    {GL_ALPHA_SCALE, true, 1},     {GL_RED_BIAS, true, 0},
    {GL_GREEN_BIAS, true, 0},      {GL_BLUE_BIAS, true, 0},
    {GL_ALPHA_BIAS, true, 0},
};

// Returns the previous value. A context that lacks the parameter seems to have the neutral one.
static GLfloat exchange_parameter(const PixelParameter *parameter, GLfloat value) {
    GLfloat previous_value = parameter->neutral_value;
    gl->GetFloatv(parameter->name, &previous_value);
    if (previous_value != value && parameter->is_transfer)
        gl->PixelTransferf(parameter->name, value);
    else if (previous_value != value)
        gl->PixelStorei(parameter->name, (GLint)value);
    return previous_value;
}

static bool read_pixels(int width, int height, GLenum type, void *pixels) {
    instrument_begin_error_scope();
    gl->ReadPixels(0, 0, width, height, GL_RGBA, type, pixels);
    return instrument_end_error_scope() == GL_NO_ERROR;
}

// OpenGL ES does not convert a floating-point buffer.
static bool read_float_pixels(int width, int height, uint8_t *pixels) {
    size_t count = (size_t)width * (size_t)height * 4;
    float *values = memory_allocate(count, sizeof *values);
    bool succeeded = read_pixels(width, height, GL_FLOAT, values);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (uint8_t)lrintf(fminf(fmaxf(values[i], 0), 1) * 255);
    free(values);
    return succeeded;
}

static bool read_single_sample(int width, int height, uint8_t *pixels) {
    GLfloat saved_values[ARRAY_LENGTH(parameters)];
    for (size_t i = 0; i < ARRAY_LENGTH(parameters); i++)
        saved_values[i] = exchange_parameter(&parameters[i], parameters[i].neutral_value);
    GLuint pack_buffer = (GLuint)gl_get_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    if (pack_buffer)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    bool succeeded = read_pixels(width, height, GL_UNSIGNED_BYTE, pixels) ||
                     read_float_pixels(width, height, pixels);
    if (pack_buffer)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
    for (size_t i = 0; i < ARRAY_LENGTH(parameters); i++)
        exchange_parameter(&parameters[i], saved_values[i]);
    return succeeded;
}

// Returns the previous value.
static bool exchange_capability(GLenum capability, bool enabled) {
    bool was_enabled = gl->IsEnabled(capability);
    if (was_enabled != enabled)
        (enabled ? gl->Enable : gl->Disable)(capability);
    return was_enabled;
}

// The other viewports' scissor tests do not affect a blit, and must keep their values.
static bool exchange_scissor_test(bool enabled) {
    if (!gl_has_extension("GL_ARB_viewport_array") && !gl_has_extension("GL_OES_viewport_array"))
        return exchange_capability(GL_SCISSOR_TEST, enabled);
    bool was_enabled = gl->IsEnabledi(GL_SCISSOR_TEST, 0);
    (enabled ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    return was_enabled;
}

// Into the bound renderbuffer. OpenGL ES accepts only the source's own format, so each is tried.
static bool resolve_samples(int width, int height, bool is_srgb) {
    static const GLenum formats[] = {GL_SRGB8_ALPHA8, GL_RGBA8,   GL_RGB8,   GL_RGB565,
                                     GL_RGB10_A2,     GL_RGBA16F, GL_RGB16F, GL_R11F_G11F_B10F,
                                     GL_RGBA32F,      GL_RGBA4,   GL_RGB5_A1};
    bool had_scissor_test = exchange_scissor_test(false);
    bool had_srgb = exchange_capability(GL_FRAMEBUFFER_SRGB, is_srgb);
    bool succeeded = false;
    for (size_t i = is_srgb ? 0 : 1; i < ARRAY_LENGTH(formats) && !succeeded; i++) {
        instrument_begin_error_scope();
        gl->RenderbufferStorage(GL_RENDERBUFFER, formats[i], width, height);
        gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                            GL_NEAREST);
        succeeded = instrument_end_error_scope() == GL_NO_ERROR;
    }
    exchange_capability(GL_FRAMEBUFFER_SRGB, had_srgb);
    exchange_scissor_test(had_scissor_test);
    return succeeded;
}

bool pixel_reader_read(int width, int height, bool is_multisampled, bool is_srgb, uint8_t *pixels) {
    // glReadPixels() refuses a multisampled framebuffer object, and may return one sample of a
    // window.
    if (!is_multisampled || !gl_has_version(30, 30))
        return read_single_sample(width, height, pixels);
    GLuint framebuffer, renderbuffer;
    GLuint previous_renderbuffer = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    gl->GenFramebuffers(1, &framebuffer);
    gl->GenRenderbuffers(1, &renderbuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                renderbuffer);
    bool succeeded = resolve_samples(width, height, is_srgb);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    succeeded = succeeded && read_single_sample(width, height, pixels);
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous_renderbuffer);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &renderbuffer);
    return succeeded;
}
