// What the billboards' drawing and their invariants share.
#pragma once

#include <glassay/glassay.h>

enum { SPECIES = 4, SPRITE_WIDTH = 32, SPRITE_HEIGHT = 48 };

#define ASPECT 0.7f // a tree's width over its height
#define GLOBE_CENTRE ga_vec3(0, 1.3f, 0)
#define GLOBE_RADIUS 1.25f
#define GLOBE_COLOR ga_vec3(0.75f, 0.35f, 0.12f)
#define GLOBE_WIRE 0.6f

typedef struct {
    vec3s foot;
    float height;
    float depth; // for sorting
} Tree;

typedef struct {
    GaStage stage;
    int count;
    Tree *trees; // from back to front
    GaImage *sprites[SPECIES];
    GaTexture *array;
    GLuint points;
    GaMesh *quads, *icosahedron;
    GaProgram *expand, *subdivide;
} Billboards;

// Four vertices a tree, with the layer in normal.x.
GaMesh *billboards_quads(Ga *ga);

void billboards_submit_globe(Ga *ga);

extern const GaInvariant billboards_invariants[];
