#include "workload/plugin/float_copy.h"

#include "instrument/entry_points.h"
#include "workload/plugin/saved_state.h"

// Above this sample count, RGBA32F would take more than 256 MiB an attachment.
enum { MAX_FLOAT32_SAMPLES = 1 << 24 };

// Returns 0 for an attachment point that is empty.
static GLint get_attachment_parameter(GLenum attachment, GLenum name) {
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
    if (value != GL_NONE)
        gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static int count_normalised_channels(GLenum attachment) {
    GLint type = get_attachment_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    if (type != GL_UNSIGNED_NORMALIZED && type != GL_SIGNED_NORMALIZED)
        return 0;
    int count = 0;
    for (GLenum i = 0; i < 4; i++)
        count += get_attachment_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i) > 0;
    return count;
}

// A blit needs equal formats, and a plugin may have attached a depth buffer of its own.
static GLenum get_depth_format(GLenum *attachment) {
    GLint bits =
        get_attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool is_float = get_attachment_parameter(GL_DEPTH_ATTACHMENT,
                                             GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    if (get_attachment_parameter(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)) {
        *attachment = bits ? GL_DEPTH_STENCIL_ATTACHMENT : GL_STENCIL_ATTACHMENT;
        return is_float ? GL_DEPTH32F_STENCIL8 : bits ? GL_DEPTH24_STENCIL8 : GL_STENCIL_INDEX8;
    }
    *attachment = GL_DEPTH_ATTACHMENT;
    return is_float     ? GL_DEPTH_COMPONENT32F
           : bits == 32 ? GL_DEPTH_COMPONENT32
           : bits == 24 ? GL_DEPTH_COMPONENT24
           : bits       ? GL_DEPTH_COMPONENT16
                        : GL_NONE;
}

static GLuint attach_renderbuffer(const GaTarget *target, GLenum attachment, GLenum format) {
    GLuint renderbuffer = 0;
    GLuint previous = saved_state_get_binding(GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, &renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples > 1 ? target->samples : 0,
                                       format, target->width, target->height);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous);
    return renderbuffer;
}

static void set_initial_contents(const FloatCopy *copy) {
    FramebufferBindings framebuffers = saved_state_get_framebuffers();
    WriteRestrictions restrictions = saved_state_disable_write_restrictions();
    for (GLint i = 0; i < GA_MAX_ATTACHMENTS; i++)
        gl->ClearBufferfv(GL_COLOR, i, GLMS_VEC4_ZERO.raw);
    int width = copy->target.width, height = copy->target.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, copy->source->framebuffer);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                        GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
    saved_state_restore_write_restrictions(&restrictions);
    saved_state_restore_framebuffers(framebuffers);
}

void float_copy_init(FloatCopy *copy, const GaTarget *source) {
    *copy = (FloatCopy){
        .source = source,
        .target = {.width = source->width, .height = source->height, .samples = source->samples}};
    GLenum draw_buffers[GA_MAX_ATTACHMENTS] = {GL_NONE};
    int draw_buffer_count = 0;
    for (int i = 0; i < GA_MAX_ATTACHMENTS; i++) {
        GLint attachment = GL_NONE;
        gl->GetIntegerv(GL_DRAW_BUFFER0 + (GLenum)i, &attachment);
        int index = attachment - GL_COLOR_ATTACHMENT0;
        if (index < 0 || index >= GA_MAX_ATTACHMENTS)
            continue;
        copy->channel_counts[index] = count_normalised_channels((GLenum)attachment);
        if (copy->channel_counts[index]) {
            draw_buffers[i] = (GLenum)attachment;
            draw_buffer_count = i + 1;
        }
    }
    if (draw_buffer_count == 0)
        return;

    GLenum depth_attachment = GL_NONE, depth_format = get_depth_format(&depth_attachment);
    gint64 sample_count = (gint64)source->width * source->height * source->samples;
    copy->color_format.format = sample_count > MAX_FLOAT32_SAMPLES ? GL_RGBA16F : GL_RGBA32F;
    gl->GenFramebuffers(1, &copy->target.framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->target.framebuffer);
    for (GLenum i = 0; i < GA_MAX_ATTACHMENTS; i++)
        if (copy->channel_counts[i]) {
            copy->target.color[i] = &copy->color_format;
            copy->renderbuffers[i] =
                attach_renderbuffer(source, GL_COLOR_ATTACHMENT0 + i, copy->color_format.format);
        }
    if (depth_format != GL_NONE)
        copy->renderbuffers[GA_MAX_ATTACHMENTS] =
            attach_renderbuffer(source, depth_attachment, depth_format);
    gl->DrawBuffers(draw_buffer_count, draw_buffers);
    set_initial_contents(copy);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, source->framebuffer);
}

void float_copy_clear(FloatCopy *copy) {
    gl->DeleteFramebuffers(1, &copy->target.framebuffer);
    gl->DeleteRenderbuffers(G_N_ELEMENTS(copy->renderbuffers), copy->renderbuffers);
    *copy = (FloatCopy){0};
}

// Before OpenGL 4.0, all draw buffers share one blend state.
static GLuint count_blend_states(void) {
    return GLAD_GL_VERSION_4_0 ? GA_MAX_ATTACHMENTS : 1;
}

static BlendState get_blend_state(GLuint index) {
    static const GLenum names[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                   GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
    BlendState state = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        GLint *value = i < 4 ? &state.factors[i] : &state.equations[i - 4];
        if (GLAD_GL_VERSION_4_0)
            gl->GetIntegeri_v(names[i], index, value);
        else
            gl->GetIntegerv(names[i], value);
    }
    return state;
}

static void set_blend_state(GLuint index, BlendState state) {
    const GLenum *factors = (const GLenum *)state.factors;
    GLenum rgb = (GLenum)state.equations[0], alpha = (GLenum)state.equations[1];
    if (!GLAD_GL_VERSION_4_0) {
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
        gl->BlendEquationSeparate(rgb, alpha);
        return;
    }
    gl->BlendFuncSeparatei(index, factors[0], factors[1], factors[2], factors[3]);
    if (rgb == alpha) // the separate form rejects the advanced equations
        gl->BlendEquationi(index, rgb);
    else
        gl->BlendEquationSeparatei(index, rgb, alpha);
}

// Where blending is enabled, it becomes a plain sum. That keeps every NaN, which GL_MIN and GL_MAX
// do not, and never multiplies an unclamped infinity by a factor of 0.
void float_copy_begin_draw(FloatCopy *copy) {
    static const BlendState sum = {{GL_ONE, GL_ONE, GL_ONE, GL_ONE}, {GL_FUNC_ADD, GL_FUNC_ADD}};
    for (GLuint i = 0; i < count_blend_states(); i++) {
        copy->saved_blend[i] = get_blend_state(i);
        set_blend_state(i, sum);
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->target.framebuffer);
}

void float_copy_end_draw(FloatCopy *copy) {
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->source->framebuffer);
    for (GLuint i = 0; i < count_blend_states(); i++)
        set_blend_state(i, copy->saved_blend[i]);
}
