// What the drawing and the invariants of ssao share.
#pragma once

#include <glassay/glassay.h>

enum { MAX_OBJECTS = 10 };

typedef struct {
    GaCamera camera;
    GaObject objects[MAX_OBJECTS];
    int object_count;
    GaTarget *surfaces;          // colour, normal and depth
    GaTarget *sampled, *blurred; // the share of the sky that is open
    GaProgram *geometry, *occlusion, *blur, *compose;
} Ssao;

extern const GaInvariant ssao_invariants[];
