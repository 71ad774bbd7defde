// What the hair's drawing and its invariants share.
#pragma once

#include <glassay/glassay.h>

enum { SLICES = 8, MAP_SIDE = 128 };

#define HEAD_CENTRE ga_vec3(0, 2, 0)
#define HEAD_RADIUS 0.55f
#define SHADOW_WIDTH 0.12f // of a ribbon in the opacity maps: about four texels

// A cubic Bézier curve.
typedef struct {
    vec4s points[4]; // w: how much the point follows the wind
    float shade;
    float distance; // from the eye, for sorting
} Strand;

typedef struct {
    GaStage stage;
    GaCamera light;
    GaObject bust[3];
    int count;
    Strand *strands;
    vec3s wind;
    float opacity; // of one ribbon along its middle
    GLuint vertex_array;
    GaTarget *maps;
    GaProgram *accumulate, *shade;
} Hair;

extern const GaInvariant hair_invariants[];
