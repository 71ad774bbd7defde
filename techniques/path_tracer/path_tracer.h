// What the drawing and the invariants of path_tracer share.
#pragma once

#include <glassay/glassay.h>

// The room runs from -1 to 1 on every axis, and the lamp is a square in the middle of its ceiling.
#define LAMP_HALF_SIDE 0.45f
#define LAMP_RADIANCE 5.0f

typedef struct {
    GaCamera camera;
    vec3s left, right, white, ball; // albedos
    GaTarget *sum;                  // radiance, and in alpha the number of samples
    GaProgram *trace, *present;
} PathTracer;

extern const GaInvariant path_tracer_invariants[];
