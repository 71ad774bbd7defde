// An image as one line of text: its mean colours on a coarse grid. index.json stores one for each
// pass, because digests cannot compare passes that different drivers rendered.
#pragma once

#include "image/image.h"

// Base64. The caller frees it.
char *thumbnail_encode(const Image *image);

// Whether they differ by more than two drivers would. False if either is not a valid thumbnail.
bool thumbnail_differs(const char *a, const char *b);
