// Where and by how much two images of one size differ.
#pragma once

#include "image/image.h"
#include "records/case_result.h"

typedef struct {
    gint64 pixel_count;
    int max_delta;                // on the 16-bit scale
    int left, top, right, bottom; // the bounding box, inclusive
} Difference;

// The maximum difference in any channel of one pixel, on the 16-bit scale.
int difference_measure_pixel(const Image *a, const Image *b, int x, int y);

Difference difference_measure(const Image *a, const Image *b);

// Counts only the pixels that differ by more than `threshold` on the 16-bit scale.
Difference difference_measure_above(const Image *a, const Image *b, int threshold);

// For CaseResult.difference, which takes ownership.
ImageDifference *difference_to_record(const Difference *difference);

// "3 pixels differ, by up to 12 of 255, within 2x2 at (10, 20)". The caller frees it.
char *difference_format(const Difference *difference);

// A PNG file: a dim copy of `expected`, with small differences in yellow and large ones in red.
GBytes *difference_encode_png(const Image *expected, const Image *actual);
