// What the drawing, the clipping and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { OBJECTS = 5, MAX_DECALS = 256 };

// A projector is a box. It paints along its -z, and the picture spans its x and y.
typedef struct {
    mat4s box, to_box; // between the world and the cube from -1 to 1
    vec3s toward;      // from the surface back to the projector, of unit length
    vec3s color;
    GaMesh *mesh; // the scene's triangles inside the box
} Decal;

typedef struct {
    GaCamera camera;
    GaObject objects[OBJECTS];
    Decal decals[MAX_DECALS];
    int decal_count;
    GaTexture *picture;
    GaProgram *surface, *paint;
} Decals;

// The parts of the objects that lie inside the box, in world space. With `sides` 4, the box has
// no front or back.
GaMesh *clip_to_box(Ga *ga, const GaObject *objects, int count, mat4s to_box, int sides);

// Brightness in x and opacity in w.
vec4s emblem_texel(vec2s uv, int layer, const void *data);

extern const GaInvariant decal_invariants[];
