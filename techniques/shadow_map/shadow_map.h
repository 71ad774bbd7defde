// What the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { MAX_OBJECTS = 20 };

typedef struct {
    GaCamera camera, light_camera;
    GaObject objects[MAX_OBJECTS]; // the floor, then the casters
    int object_count;
    vec4s light;  // w = 0 for the sun, and then xyz is the direction towards it
    float texel;  // a texel's width in the world; for a spot, at unit distance
    float radius; // of the filter, in texels
    GaProgram *caster, *blur, *sky, *receiver;
    GaTarget *map, *half_blurred;
} ShadowMap;

extern const GaInvariant shadow_map_invariants[];
