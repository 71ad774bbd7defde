// What the scene, the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { FLOOR, WALL, TORUS, BALL, OBJECTS };
enum { TORUS_SEGMENTS = 48 };

// From the face of a brick to the bottom of the mortar, in units of uv.
#define RELIEF_DEPTH 0.035f

typedef struct {
    GaCamera camera;
    GaObject objects[OBJECTS];
    GaTexture *albedo, *relief;
    GaProgram *program;
} Bricks;

// 1 on the face of a brick, down to 0 in the mortar. It repeats with period 1.
float brick_height(vec2s uv);

void build_scene(Ga *ga, Bricks *b);

extern const GaInvariant tangent_invariants[];
