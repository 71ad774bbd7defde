// Images that shaders sample: PNG, or JPEG, which is detected by its signature. Samples are raw.
#pragma once

#include "image/image.h"

// Errors start with `name`.
Image *texture_file_decode(const void *data, size_t size, const char *name, GError **error);
Image *texture_file_load(const char *path, GError **error);
