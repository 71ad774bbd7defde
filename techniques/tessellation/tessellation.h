// What the tessellation's drawing and its invariants share.
#pragma once

#include <glassay/glassay.h>

typedef enum { HILLS, SPHERE, BEZIER, PN } Shape;

#define HALF_SIDE 2.0f      // of the hills and of the Bézier patch
#define CENTRE_HEIGHT 1.35f // of the sphere and the ring
#define RADIUS 1.3f

typedef struct {
    GaStage stage;
    Shape shape;
    GaMesh *patches; // control points in world space, and `patch_size` indices a patch
    int patch_size;
    vec3s color;
    GaProgram *program;
    GaMesh *captured; // once an invariant has asked
} Tessellation;

void tessellation_submit(Ga *ga);

extern const GaInvariant tessellation_invariants[];
