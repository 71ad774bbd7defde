// What the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { BASE, RING, OBJECTS = 6 }; // the ring is what x-rays show

typedef struct {
    GaCamera camera;
    GaObject objects[OBJECTS], hull;
    GaProgram *surface, *ink, *x_ray;
    GaTarget *gbuffer;
} Outline;

extern const GaInvariant outline_invariants[];
