// Shortens every draw to one primitive, and every multi-draw to one primitive for each of its
// draws.
#pragma once

#include "instrument/call.h"

typedef struct DrawShortener DrawShortener;

// `indirect_buffer` names a buffer for indirect commands, which is created if it is 0.
DrawShortener *draw_shortener_attach(GLuint *indirect_buffer);
void draw_shortener_detach(DrawShortener *shortener);
