// What the drawing and the invariants of god_rays share.
#pragma once

#include <glassay/glassay.h>

enum { PILLARS = 9, MAX_OBJECTS = PILLARS + 6, SHRINK = 2 };

#define HAZE_DEPTH 11.0f // how far the haze reaches from the eye

typedef struct {
    GaCamera camera, sun_camera;
    GaObject objects[MAX_OBJECTS]; // the floor comes first
    int object_count;
    vec3s to_sun, tint;
    GaTarget *shadow, *source, *rays; // the last two are SHRINK times smaller than the screen
    GaProgram *flat, *sky, *surface, *gather, *add;
} GodRays;

extern const GaInvariant god_rays_invariants[];
