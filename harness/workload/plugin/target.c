// Render targets, passes, and the state that each pass starts from.
#include "instrument/entry_points.h"
#include "instrument/pass.h"
#include "workload/plugin/saved_state.h"
#include "workload/plugin/texture.h"

static void reset_state(void) {
    static const GLenum capabilities[] = {
        GL_BLEND,
        GL_DEPTH_TEST,
        GL_STENCIL_TEST,
        GL_SCISSOR_TEST,
        GL_CULL_FACE,
        GL_DEPTH_CLAMP,
        GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_ALPHA_TO_ONE,
        GL_SAMPLE_COVERAGE,
        GL_SAMPLE_MASK,
        GL_POLYGON_OFFSET_FILL,
        GL_POLYGON_OFFSET_LINE,
        GL_RASTERIZER_DISCARD,
        GL_COLOR_LOGIC_OP,
        GL_PRIMITIVE_RESTART,
        GL_PROGRAM_POINT_SIZE,
        GL_FRAMEBUFFER_SRGB,
        GL_LINE_SMOOTH,
        GL_DITHER}; // on in GL's defaults, but its pattern is implementation-defined
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++)
        gl->Disable(capabilities[i]);
    for (GLuint i = 0; i < 8; i++)
        gl->Disable(GL_CLIP_DISTANCE0 + i);
    gl->Enable(GL_MULTISAMPLE);
    gl->ColorMask(true, true, true, true);
    gl->DepthMask(true);
    gl->DepthFunc(GL_LESS);
    gl->DepthRange(0, 1);
    gl->StencilMask(~0u);
    gl->StencilFunc(GL_ALWAYS, 0, ~0u);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    gl->BlendFunc(GL_ONE, GL_ZERO);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->FrontFace(GL_CCW);
    gl->CullFace(GL_BACK);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

// `observed` clears count as the workload's own calls.
static void clear_target(const GaTarget *target, vec4s color, bool observed) {
    const GLint int_values[4] = {(GLint)color.x, (GLint)color.y, (GLint)color.z, (GLint)color.w};
    for (int i = 0; i < target->color_count; i++)
        if (texture_get_texel_kind(target->color[i]->format) == TEXELS_INTEGER)
            (observed ? glClearBufferiv : gl->ClearBufferiv)(GL_COLOR, i, int_values);
        else
            (observed ? glClearBufferfv : gl->ClearBufferfv)(GL_COLOR, i, color.raw);
    if (target->depth)
        (observed ? glClearBufferfi : gl->ClearBufferfi)(GL_DEPTH_STENCIL, 0, 1, 0);
}

static void bind_target(const GaTarget *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

static GaTexture *create_attachment(Ga *ga, GaTextureDesc desc, int samples) {
    GLuint previous_texture = saved_state_get_binding(
        samples > 1 ? GL_TEXTURE_BINDING_2D_MULTISAMPLE : GL_TEXTURE_BINDING_2D);
    GLuint unpack_buffer = saved_state_get_binding(GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0); // or NULL pixels would be offset 0 in that buffer
    GaTexture *texture = texture_new(ga, desc, samples);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer);
    gl->BindTexture(texture->target, previous_texture);
    return texture;
}

static void attach_textures(Ga *ga, GaTarget *target, const GaTargetDesc *desc) {
    GaTextureDesc texture = {
        .width = target->width, .height = target->height, .wrap = GL_CLAMP_TO_EDGE};
    GLenum buffers[GA_MAX_ATTACHMENTS] = {GL_NONE};
    for (int i = 0; i < GA_MAX_ATTACHMENTS && desc->color[i]; i++, target->color_count++) {
        texture.format = desc->color[i];
        texture.filter =
            texture_get_texel_kind(texture.format) == TEXELS_INTEGER ? GL_NEAREST : desc->filter;
        target->color[i] = create_attachment(ga, texture, target->samples);
        buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, buffers[i], target->color[i]->target,
                               target->color[i]->id, 0);
    }
    glDrawBuffers(MAX(target->color_count, 1), buffers);
    glReadBuffer(buffers[0]);

    texture.format = desc->depth;
    texture.filter = GL_NEAREST;
    if (desc->share_depth)
        target->depth = desc->share_depth->depth;
    else if (desc->depth)
        target->depth = create_attachment(ga, texture, target->samples);
    if (target->depth) {
        bool stencil = texture_get_texel_kind(target->depth->format) == TEXELS_DEPTH_STENCIL;
        glFramebufferTexture2D(GL_FRAMEBUFFER,
                               stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                               target->depth->target, target->depth->id, 0);
    }
}

// The observed call keeps state_changes equal to the value in stored counter baselines.
static void restore_framebuffers(Ga *ga, FramebufferBindings bindings) {
    if (ga->pass.name)
        glBindFramebuffer(GL_FRAMEBUFFER, ga->pass.target->framebuffer);
    saved_state_restore_framebuffers(bindings);
}

GaTarget *ga_target(Ga *ga, GaTargetDesc desc) {
    ga_require(ga, (GaNeeds){.samples = desc.samples});
    GaTarget *target = ga_alloc(ga, 1, sizeof *target);
    target->width = desc.width ? desc.width : ga->width;
    target->height = desc.height ? desc.height : ga->height;
    target->samples = MAX(desc.samples, 1);
    FramebufferBindings framebuffers = saved_state_get_framebuffers();
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    attach_textures(ga, target, &desc);
    session_check_gl_error(ga->session, "setup");
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        ga_fail(ga, "a target is an incomplete framebuffer (status 0x%x)", status);
    GaTarget unshared = *target;
    unshared.depth = desc.share_depth ? NULL : unshared.depth;
    WriteRestrictions restrictions = saved_state_disable_write_restrictions();
    clear_target(&unshared, GLMS_VEC4_ZERO, false);
    saved_state_restore_write_restrictions(&restrictions);
    restore_framebuffers(ga, framebuffers);
    g_ptr_array_add(ga->targets, target);
    return target;
}

static void begin_pass(Ga *ga, GaPass pass) {
    pass.name = pass.name ? pass.name : "pass";
    pass.target = pass.target ? pass.target : ga->screen;
    ga->pass = pass;
    if (ga->observer.begin)
        ga->observer.begin(ga->observer.data, ga, &ga->pass);
    instrument_notify_pass((PassEvent){PASS_BEGIN, pass.name});
    reset_state();
    bind_target(pass.target);
    if (!pass.keep)
        clear_target(pass.target, pass.clear, true);
    if (pass.depth_test)
        glEnable(GL_DEPTH_TEST);
    if (pass.cull)
        glEnable(GL_CULL_FACE);
}

void pass_begin_frame(Ga *ga) {
    begin_pass(ga, (GaPass){.name = "main", .keep = true});
}

void pass_end(Ga *ga) {
    if (ga->pass.name)
        instrument_notify_pass((PassEvent){PASS_END, ga->pass.name});
    if (ga->pass.name && ga->observer.end)
        ga->observer.end(ga->observer.data, ga, &ga->pass);
    ga->pass.name = NULL;
}

void ga_pass(Ga *ga, GaPass pass) {
    pass_end(ga);
    begin_pass(ga, pass);
}

void ga_blit(Ga *ga, const GaTarget *source, const GaTarget *destination) {
    destination = destination ? destination : ga->screen;
    bool scaled = source->width != destination->width || source->height != destination->height;
    FramebufferBindings framebuffers = saved_state_get_framebuffers();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination->framebuffer);
    glBlitFramebuffer(0, 0, source->width, source->height, 0, 0, destination->width,
                      destination->height, GL_COLOR_BUFFER_BIT, scaled ? GL_LINEAR : GL_NEAREST);
    restore_framebuffers(ga, framebuffers);
}

void ga_draw_empty(Ga *ga, GLenum mode, int vertices, int instances) {
    glBindVertexArray(ga->session->empty_vertex_array);
    if (instances == 1)
        glDrawArrays(mode, 0, vertices);
    else
        glDrawArraysInstanced(mode, 0, vertices, instances);
}

void ga_draw_fullscreen(Ga *ga) {
    ga_draw_empty(ga, GL_TRIANGLES, 3, 1);
}
