// What the terrain's drawing, its choice of patches and its invariants share.
#pragma once

#include <glassay/glassay.h>

#define HALF_SIDE 4.0f

enum { MAX_LEVELS = 9, ROW_BITS = 10 };

// A square of the height map, drawn with a vertex every 2^level cells.
typedef struct {
    int x, z, size; // in cells
    int level;
    int stitched; // a bit for each of -x, +x, -z and +z: the neighbour there is a level coarser
} Patch;

typedef struct {
    float low, high; // heights
    float error;     // the most that the patch's triangles miss a height by, however it is stitched
} Bounds;

typedef struct {
    GaStage stage;
    int cells;      // along a side
    vec4s *samples; // normal and height, (cells + 1) squared
    bool quadtree;
    int block, blocks; // the smallest patch's size, and how many of those span a side
    int top;           // the coarsest level
    Bounds *bounds[MAX_LEVELS];
    uint8_t *levels; // of each block
    Patch *patches;
    int patch_count;
    GaTexture *heights;
    GLuint grids[MAX_LEVELS]; // vertex arrays of 2^i by 2^i quads
    GaProgram *program;
    GaMesh *captured; // once an invariant has asked
} Terrain;

static inline float terrain_height(const Terrain *t, int x, int z) {
    return t->samples[z * (t->cells + 1) + x].w;
}

static inline vec3s terrain_point(const Terrain *t, int x, int z, float height) {
    return ga_vec3(HALF_SIDE * (2.0f * x / t->cells - 1), height,
                   HALF_SIDE * (2.0f * z / t->cells - 1));
}

// Works out every possible patch's bounds, once.
void patches_measure(Ga *ga, Terrain *t);

// Fills `patches` for the camera.
void patches_choose(Ga *ga, Terrain *t);

void terrain_submit(Ga *ga);

extern const GaInvariant terrain_invariants[];
