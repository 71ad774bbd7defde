// Render targets and named passes.
#pragma once

#include <glassay/texture.h>

#define GA_MAX_ATTACHMENTS 8

typedef struct GaTarget {
    GLuint framebuffer;
    int width, height, samples, color_count;
    GaTexture *color[GA_MAX_ATTACHMENTS];
    GaTexture *depth; // with stencil, if its format has one
} GaTarget;

typedef struct {
    int width, height;                // default: the case's
    int samples;                      // more than 1: multisampled, or the case is skipped
    GLenum color[GA_MAX_ATTACHMENTS]; // formats, such as GL_RGBA8 or GL_RGBA16F
    GLenum depth;                     // such as GL_DEPTH24_STENCIL8; default none
    const GaTarget *share_depth;      // use this target's depth and stencil instead
    GLenum filter;                    // of the colour textures; default GL_LINEAR
} GaTargetDesc;

// Starts out cleared to zero, and depth to 1. Its textures clamp to the edge. It changes no
// state or binding of the current pass.
GaTarget *ga_target(Ga *ga, GaTargetDesc desc);

// The target that becomes the case's image: RGBA8, or RGBA32F for a case with a "range", with
// GL_DEPTH24_STENCIL8. There is no framebuffer 0.
GaTarget *ga_screen(Ga *ga);

typedef struct {
    const char *name;
    const GaTarget *target; // default: the screen
    bool keep;              // do not clear
    vec4s clear;            // for every colour attachment; depth clears to 1 and stencil to 0
    bool depth_test;
    bool cull; // back faces
} GaPass;

// Ends the current pass, and begins one: binds the target, sets the viewport, returns blending,
// depth, stencil, culling, masks and the other fixed-function switches to GL's defaults, and
// clears. Passes are the units that `diagnose` times and that a failure's report shows. `draw`
// starts on the screen, in that default state and with nothing cleared.
void ga_pass(Ga *ga, GaPass pass);

// Copies colour attachment 0 to another target (NULL: the screen), resolving samples or scaling.
// The framebuffer bindings are unchanged.
void ga_blit(Ga *ga, const GaTarget *source, const GaTarget *destination);

// One triangle over the whole viewport, for "glassay/fullscreen.vert".
void ga_draw_fullscreen(Ga *ga);

// Draws with no vertex attributes, for shaders that compute them from gl_VertexID.
void ga_draw_empty(Ga *ga, GLenum mode, int vertices, int instances);
