// What the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { FACES = 6, PROPS = 7 };

typedef struct {
    GaCamera camera, face_cameras[FACES];
    GaObject chrome[2]; // a ball at the origin, and in the static scene a ring around it
    GaObject props[PROPS];
    int chrome_count, prop_count;
    GaTexture *landscape, *surroundings;
    GaTarget *faces[FACES];
    GaProgram *skybox, *prop, *reflect;
} Cubemap;

// What the static map holds in a direction of unit length, as displayed.
vec4s landscape_color(vec3s direction);

extern const GaInvariant cubemap_invariants[];
