// The animation of an APNG file: everything but its default image, which png_file.h decodes.
#pragma once

#include "base/error.h"

// Returns one line of text for each property: the play count, the frame count, and each frame's
// delay, region, operations and decoded pixels. Equal lists mean equal animations, whatever the
// compression. Frames are not composited. The caller has decoded the default image.
GPtrArray *apng_list_properties(const char *path, GError **error);
