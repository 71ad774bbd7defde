// What the mirror's drawing and its invariants share.
#pragma once

#include <glassay/glassay.h>

enum { MAX_OBJECTS = 8 };

typedef struct {
    GaCamera camera;
    GaObject objects[MAX_OBJECTS];
    int object_count;
    GaObject glass, frame;
    vec4s plane; // (n, d): n.p + d is the distance in front of the glass
    vec3s marker;
    GaProgram *surface, *flat, *screen_texture;
    GaTarget *reflection;
} Mirror;

extern const GaInvariant mirror_invariants[];
