// Queries of an attachment of the framebuffer bound to `target`. Call these inside an error scope.
#pragma once

#include "instrument/entry_points.h"

typedef struct {
    GLint width, height;
} ImageSize;

// 0 if the query fails.
GLint attachment_get_parameter(GLenum target, GLenum attachment, GLenum name);

// 0 by 0 if nothing is attached, or if the driver cannot tell.
ImageSize attachment_query_size(GLenum target, GLenum attachment);
