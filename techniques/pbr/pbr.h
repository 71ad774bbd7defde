// What the drawing and the invariants of pbr share.
#pragma once

#include <glassay/glassay.h>

enum { COLUMNS = 6, ROWS = 4, BALLS = COLUMNS * ROWS };

// The radiance of the furnace's walls. Below 1, so that a gain would show.
#define FURNACE 0.5f

typedef struct {
    GaCamera camera;
    GaObject balls[BALLS];
    float roughness[BALLS], metal[BALLS];
    vec3s to_sun, sunlight;
    GaTexture *environment; // a level for each roughness
    GaTarget *table;
    GaProgram *surface;
} Pbr;

extern const GaInvariant pbr_invariants[];
