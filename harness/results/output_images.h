// The images in a run's output directory.
#pragma once

#include "image/image.h"

// These write an image, or the bytes of a PNG file, and store its relative path in `*path`. `role`
// is actual, expected, diff or pass-N. With `output_directory` NULL they do nothing.
bool output_save_image(const char *output_directory, const char *case_name, const char *role,
                       const Image *image, char **path, GError **error);
bool output_save_png(const char *output_directory, const char *case_name, const char *role,
                     GBytes *png, char **path, GError **error);
