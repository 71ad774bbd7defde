// What the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { SAMPLES = 4 };

typedef struct {
    GaCamera camera;
    GaObject ground;
    GaObject *fronds; // in the order drawn
    int frond_count;
    GaTexture *leaf;
    GaProgram *sky, *soil, *cutout;
    GaTarget *target;
} Foliage;

extern const GaInvariant foliage_invariants[];
