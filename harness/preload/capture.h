// Reads a frame's image from the current context, and leaves its state and errors as they were.
#pragma once

#include "preload/contexts.h"

typedef enum {
    CAPTURE_SHOWN_BUFFER, // what a swap of the draw surface shows
    CAPTURE_DRAW_BUFFER,  // the first draw buffer of the framebuffer `name`
    CAPTURE_READ_BUFFER,  // the read buffer of the framebuffer `name`
    CAPTURE_TEXTURE,      // `level` of the texture `name`
} CaptureKind;

typedef struct {
    CaptureKind kind;
    GLuint name;
    GLenum target; // of a texture: may be a cube map's face, or 0 if it is unknown
    GLint level;
    bool is_opaque; // whatever the buffer's alpha is
} CaptureSource;

typedef struct {
    int width, height;
    uint8_t *pixels; // RGBA, the top row first. The caller frees them
} CapturedImage;

// Returns NULL, or why the source has no image.
const char *capture_read_image(const Context *context, CaptureSource source, CapturedImage *image);
