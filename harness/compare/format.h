// Which files `compare` treats as images, by extension or else by signature.
#pragma once

#include "base/error.h"

typedef enum {
    FORMAT_NONE, // not an image
    FORMAT_PNG,
    FORMAT_SVG,       // compared as text
    FORMAT_UNDECODED, // compared byte for byte
} ImageFormat;

// The signature is read from `path`, and the extension from `name`.
// A file named *.png is FORMAT_PNG whatever it holds. A Git LFS pointer or an unreadable file may
// be an image, so it is never FORMAT_NONE.
ImageFormat format_detect(const char *path, const char *name);
