// What the harness reports about the driver, beyond instrument/capabilities.h.
#pragma once

#include "instrument/capabilities.h"

// The largest sample count that both colour and depth textures support.
int gl_get_max_samples(void);

// "GL_INVALID_OPERATION", and so on.
const char *gl_get_error_name(GLenum error);
