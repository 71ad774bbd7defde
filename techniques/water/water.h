// What the drawing and the invariants share. The water's surface is the plane y = 0.
#pragma once

#include <glassay/glassay.h>

enum { MAX_OBJECTS = 20, WAVES = 5 };

#define WATER_INDEX 1.333f

typedef struct {
    GaCamera camera;
    GaObject objects[MAX_OBJECTS], surface;
    int object_count;
    // Each adds amplitude * sin(k . p + phase) to the height, and is (k.x, k.z, phase, amplitude).
    vec4s waves[WAVES];
    GaProgram *sky, *scenery, *water;
    GaTarget *reflection, *refraction;
    const GaImage *above, *below; // those two, once an invariant has read them
} Water;

extern const GaInvariant water_invariants[];
