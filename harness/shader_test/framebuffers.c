// The commands that choose, clear and copy framebuffers. The variant of an `fb` is its target.
#include "shader_test/test_run.h"

static GLenum bind_new_framebuffer(TestRun *run, const Step *step) {
    test_run_drain_errors(run);
    glBindFramebuffer((GLenum)step->variant, test_run_create_object(run, OBJECT_FRAMEBUFFER));
    return (GLenum)step->variant;
}

// The viewport stays as it is.
static bool validate_framebuffer(TestRun *run, GLenum target, Extent size) {
    if (!test_run_check_gl_error(run))
        return false;
    GLenum status = glCheckFramebufferStatus(target);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return test_run_fail(run, "the framebuffer is incomplete (status 0x%x)", status);
    if (target != GL_READ_FRAMEBUFFER)
        run->draw_size = size;
    if (target != GL_DRAW_FRAMEBUFFER)
        run->read_size = size;
    return true;
}

bool do_fb_window(TestRun *run, const Step *step) {
    test_run_drain_errors(run);
    glBindFramebuffer((GLenum)step->variant, run->window);
    return validate_framebuffer(run, (GLenum)step->variant,
                                (Extent){run->script->width, run->script->height});
}

bool do_fb_textures(TestRun *run, const Step *step) {
    GLenum target = bind_new_framebuffer(run, step), attachments[G_N_ELEMENTS(step->ints)];
    for (int i = 0; i < step->int_count; i++) {
        const Texture *texture = textures_require(run, step->ints[i]);
        if (!texture)
            return false;
        attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(target, attachments[i], GL_TEXTURE_2D, texture->name, 0);
    }
    if (target != GL_READ_FRAMEBUFFER)
        glDrawBuffers(step->int_count, attachments);
    return validate_framebuffer(run, target, run->textures[step->ints[0]].size);
}

bool do_fb_layered(TestRun *run, const Step *step) {
    const Texture *texture = textures_require(run, step->ints[0]);
    if (!texture)
        return false;
    GLenum target = bind_new_framebuffer(run, step);
    glFramebufferTexture(target, GL_COLOR_ATTACHMENT0, texture->name, 0);
    return validate_framebuffer(run, target, texture->size);
}

bool do_fb_slice(TestRun *run, const Step *step) {
    GLenum kind = (GLenum)step->ints[0];
    const Texture *texture = textures_require(run, step->ints[1]);
    int level = step->ints[2], layer = step->ints[3];
    if (!texture)
        return false;
    GLenum target = bind_new_framebuffer(run, step), color = GL_COLOR_ATTACHMENT0;
    if (kind == GL_TEXTURE_1D)
        glFramebufferTexture1D(target, color, kind, texture->name, level);
    else if (kind == GL_TEXTURE_2D || kind == GL_TEXTURE_RECTANGLE)
        glFramebufferTexture2D(target, color, kind, texture->name, level);
    else if (kind == GL_TEXTURE_CUBE_MAP)
        glFramebufferTexture2D(target, color, GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer,
                               texture->name, level);
    else
        glFramebufferTextureLayer(target, color, texture->name, level, layer);
    int shift = MIN(level, 30);
    return validate_framebuffer(
        run, target,
        (Extent){MAX(texture->size.width >> shift, 1), MAX(texture->size.height >> shift, 1)});
}

bool do_fb_multisample(TestRun *run, const Step *step) {
    Extent size = {step->ints[1], step->ints[2]};
    GLenum target = bind_new_framebuffer(run, step);
    GLuint buffer = test_run_create_object(run, OBJECT_RENDERBUFFER);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, step->ints[3], (GLenum)step->ints[0],
                                     size.width, size.height);
    glFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
    return validate_framebuffer(run, target, size);
}

bool do_blit(TestRun *run, const Step *step) {
    test_run_drain_errors(run);
    glBlitFramebuffer(0, 0, run->read_size.width, run->read_size.height, 0, 0, run->draw_size.width,
                      run->draw_size.height, (GLbitfield)step->variant, (GLenum)step->ints[0]);
    return test_run_check_gl_error(run);
}

// Only the buffers that have been given a clear value are cleared.
bool do_clear(TestRun *run, const Step *step G_GNUC_UNUSED) {
    glClear(run->clear_bits);
    return true;
}

bool do_clear_color(TestRun *run, const Step *step) {
    const float *color = step->values.f;
    glClearColor(color[0], color[1], color[2], color[3]);
    run->clear_bits |= GL_COLOR_BUFFER_BIT;
    return true;
}

bool do_clear_depth(TestRun *run, const Step *step) {
    if (run->script->es)
        glClearDepthf(step->values.f[0]);
    else
        glClearDepth(step->values.f[0]);
    run->clear_bits |= GL_DEPTH_BUFFER_BIT;
    return true;
}
