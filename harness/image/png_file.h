// PNG files. Samples are read and written raw: gamma and colour profiles are never applied.
#pragma once

#include "image/image.h"

// Any valid still PNG, as RGBA of 16 bits if the file has 16 and otherwise of 8. Errors start with
// `name`.
Image *png_decode(const void *data, size_t size, const char *name, GError **error);
Image *png_load(const char *path, GError **error);

// These also accept an animated PNG, and return the image that a decoder without APNG support
// shows.
Image *png_decode_default_image(const void *data, size_t size, const char *name, GError **error);
Image *png_load_default_image(const char *path, bool *animated, GError **error);

bool png_is_animation_chunk(const char *type);

typedef enum {
    PNG_FAST,  // for a run's output
    PNG_SMALL, // for goldens, which are kept
} PngEffort;

GBytes *png_encode(const Image *image, PngEffort effort);

typedef struct {
    int size;
    uint8_t colors[256][3];
} PngPalette;

// An image that is generated a row at a time, and so takes no memory.
typedef struct {
    int width, height;
    void (*fill)(const void *data, int y, uint8_t *row);
    const void *data;
} PngRows;

// From rows of a byte a pixel, with PNG_FAST.
GBytes *png_encode_indexed(PngRows rows, const PngPalette *palette);

// Writes atomically, with PNG_FAST.
bool png_save(const char *path, const Image *image, GError **error);
