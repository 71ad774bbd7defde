// Saves and restores the GL state that the harness overrides inside a technique's pass. No observer
// sees these calls, so they do not affect counters.
#pragma once

#include <glassay/target.h>

// Returns the object that is bound to a binding point, such as GL_ARRAY_BUFFER_BINDING.
GLuint saved_state_get_binding(GLenum binding_name);

typedef struct {
    GLuint draw, read;
} FramebufferBindings;

FramebufferBindings saved_state_get_framebuffers(void);
void saved_state_restore_framebuffers(FramebufferBindings bindings);

// The state that restricts what a clear or a blit writes.
typedef struct {
    GLboolean scissor_test, rasterizer_discard, depth_mask;
    GLboolean color_masks[GA_MAX_ATTACHMENTS][4];
    GLuint stencil_mask; // of front faces, which is the one that a clear uses
} WriteRestrictions;

// Lets clears and blits write every bit of every pixel, and returns the previous state.
WriteRestrictions saved_state_disable_write_restrictions(void);
void saved_state_restore_write_restrictions(const WriteRestrictions *restrictions);
