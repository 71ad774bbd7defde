#include "workload/plugin/saved_state.h"

#include <string.h>

#include "instrument/entry_points.h"

GLuint saved_state_get_binding(GLenum binding_name) {
    GLint object = 0;
    gl->GetIntegerv(binding_name, &object);
    return (GLuint)object;
}

FramebufferBindings saved_state_get_framebuffers(void) {
    return (FramebufferBindings){saved_state_get_binding(GL_DRAW_FRAMEBUFFER_BINDING),
                                 saved_state_get_binding(GL_READ_FRAMEBUFFER_BINDING)};
}

void saved_state_restore_framebuffers(FramebufferBindings bindings) {
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, bindings.draw);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, bindings.read);
}

WriteRestrictions saved_state_disable_write_restrictions(void) {
    WriteRestrictions previous = {gl->IsEnabled(GL_SCISSOR_TEST),
                                  .rasterizer_discard = gl->IsEnabled(GL_RASTERIZER_DISCARD)};
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &previous.depth_mask);
    gl->GetIntegerv(GL_STENCIL_WRITEMASK, (GLint *)&previous.stencil_mask);
    for (GLuint i = 0; i < GA_MAX_ATTACHMENTS; i++)
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, previous.color_masks[i]);

    WriteRestrictions unrestricted = {.depth_mask = GL_TRUE, .stencil_mask = ~0u};
    memset(unrestricted.color_masks, GL_TRUE, sizeof unrestricted.color_masks);
    saved_state_restore_write_restrictions(&unrestricted);
    return previous;
}

void saved_state_restore_write_restrictions(const WriteRestrictions *restrictions) {
    // Clears and blits use the scissor test of viewport 0. The indexed form needs viewport arrays.
    if (GLAD_GL_VERSION_4_1 || GLAD_GL_ARB_viewport_array)
        (restrictions->scissor_test ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    else
        (restrictions->scissor_test ? gl->Enable : gl->Disable)(GL_SCISSOR_TEST);
    (restrictions->rasterizer_discard ? gl->Enable : gl->Disable)(GL_RASTERIZER_DISCARD);
    gl->DepthMask(restrictions->depth_mask);
    gl->StencilMaskSeparate(GL_FRONT, restrictions->stencil_mask);
    for (GLuint i = 0; i < GA_MAX_ATTACHMENTS; i++) {
        const GLboolean *mask = restrictions->color_masks[i];
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    }
}
