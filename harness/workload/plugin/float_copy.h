// A float framebuffer that repeats a target's draw calls, and so keeps the NaNs that a normalised
// attachment converts to 0. Nothing samples it, so its unclamped values reach no shader.
//
// Call these functions with the target bound as GL_DRAW_FRAMEBUFFER.
#pragma once

#include "workload/plugin/internal.h"

typedef struct {
    GLint factors[4], equations[2];
} BlendState;

typedef struct {
    const GaTarget *source;
    GaTarget target; // its framebuffer is 0 if `source` has no normalised draw buffer
    GaTexture color_format;
    GLuint renderbuffers[GA_MAX_ATTACHMENTS + 1]; // the last is depth and stencil
    int channel_counts[GA_MAX_ATTACHMENTS];       // of the normalised attachments; 0 for others
    BlendState saved_blend[GA_MAX_ATTACHMENTS];
} FloatCopy;

// Colour starts at 0, and depth and stencil at the current values of `source`.
void float_copy_init(FloatCopy *copy, const GaTarget *source);
void float_copy_clear(FloatCopy *copy);

// Draw calls between these two go to the copy.
void float_copy_begin_draw(FloatCopy *copy);
void float_copy_end_draw(FloatCopy *copy);
