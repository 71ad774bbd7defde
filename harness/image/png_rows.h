// One row of a PNG, from filtered bytes to RGBA (PNG specification, sections 7 and 9).
#pragma once

#include "image/image.h"

// How far past a row's end these functions may read. They write only within the row.
enum { PNG_ROW_PADDING = 16 };

enum { ROW_FILTER_NONE, ROW_FILTER_SUB, ROW_FILTER_UP, ROW_FILTER_AVERAGE, ROW_FILTER_PAETH };
enum { PNG_GREY = 0, PNG_RGB = 2, PNG_PALETTE = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

typedef struct {
    int color_type, depth, channels;
    uint8_t palette[256][4];
    int palette_size;
    bool has_key; // one colour stands for transparent
    int key[3];
} PngFormat;

// Undoes a filter in place. `above` is the unfiltered row before, or zeros. False for an unknown
// one.
bool png_unfilter(int filter, uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size);

// Writes `count` pixels, `step` pixels apart. False for an index beyond the palette.
bool png_expand(const PngFormat *format, const uint8_t *row, int count, uint8_t *out, int step);
