// Images as they are stored: RGBA, top row first, 8 or 16 bits a sample.
#pragma once

#include <stdint.h>

#include "base/digest.h"

enum { IMAGE_MAX_SIDE = 16384 };

typedef struct {
    int width, height;
    int bits;      // 8, or 16 in this machine's byte order
    uint8_t *data; // rows without padding
} Image;

// The samples are not initialised.
Image *image_new(int width, int height, int bits);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

static inline size_t image_row_size(const Image *image) {
    return (size_t)image->width * (size_t)image->bits / 2;
}

static inline uint8_t *image_row(const Image *image, int y) {
    return image->data + (size_t)y * image_row_size(image);
}

// A sample on the 16-bit scale, on which one 8-bit level is IMAGE_LEVEL.
enum { IMAGE_LEVEL = 257 };
static inline int image_sample(const Image *image, int x, int y, int channel) {
    size_t index = ((size_t)y * (size_t)image->width + (size_t)x) * 4 + (size_t)channel;
    return image->bits == 8 ? image->data[index] * IMAGE_LEVEL
                            : ((const uint16_t *)(const void *)image->data)[index];
}

static inline bool image_same_size(const Image *a, const Image *b) {
    return a->width == b->width && a->height == b->height;
}

bool image_equals(const Image *a, const Image *b);

// Covers the size, the bit depth and every sample.
Digest image_digest(const Image *image);

// Every pixel is the same.
bool image_is_blank(const Image *image);

void image_flip(Image *image);
