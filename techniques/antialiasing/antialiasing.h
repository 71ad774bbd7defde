// What the drawing and the invariants of antialiasing share.
#pragma once

#include <glassay/glassay.h>

enum { SPOKES = 7, POSTS = 9, PROPS = 3 + SPOKES + POSTS, RAYS = 17 };

typedef struct {
    GaStage stage;
    GaObject props[PROPS];
    GaObject star; // RAYS white triangles; its vertices are in pixels
    GaTarget *samples;
    int factor; // of supersampling, along each axis
    GaProgram *flat, *resolve;
} Antialiasing;

extern const GaInvariant antialiasing_invariants[];
