// Reads render targets. No observer sees its calls, and it restores the GL state that it changes.
#pragma once

#include <glassay/target.h>

#include "image/image.h"

enum { READBACK_DEPTH = -1 };

// Reads rows from `bottom` upward of a colour attachment or READBACK_DEPTH. `pixel_format` and
// `type` are as for glReadPixels(). Samples are resolved.
void readback_read_rows(const GaTarget *target, int attachment, int bottom, int row_count,
                        GLenum pixel_format, GLenum type, void *out);

// A colour attachment or READBACK_DEPTH as an 8-bit image for display, with values clamped.
Image *readback_read_image(const GaTarget *target, int attachment);

// How many rows of floats to read at once, as a whole 8K target would take half a gigabyte.
int readback_count_strip_rows(const GaTarget *target);

// Searches the first `channel_count` channels of a float attachment. `*y` counts from the top.
bool readback_find_nan(const GaTarget *target, int attachment, int channel_count, int *x, int *y);
