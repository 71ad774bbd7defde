// The bindings of the texture targets that hold images. Call these inside an error scope.
#pragma once

#include "instrument/call.h"

// The texture that a transfer addresses; 0 if its target is unknown.
GLuint texture_binding_get_name(const TransferArguments *transfer);

// Leaves `width` and `height` unchanged if the driver cannot tell, as before OpenGL ES 3.1.
void texture_binding_query_size(GLuint name, GLint level, GLint *width, GLint *height);

bool texture_binding_is_cube_face(GLenum target);
