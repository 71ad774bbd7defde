// A default scene for techniques that generate geometry: a camera, a sky and a floor.
#pragma once

#include <glassay/object.h>
#include <glassay/program.h>

typedef struct {
    GaCamera camera;
    GaObject floor;     // at y = 0; set its mesh to NULL for none
    vec4s sky;          // as displayed
    GaProgram *program; // "glassay/mesh.vert" and "glassay/lit.frag", for props
} GaStage;

GaStage ga_stage(Ga *ga, GaCameraDesc camera);

// Begins the pass "stage" on `target` (NULL: the screen), with depth testing and culling, and
// draws the sky, the floor and `count` objects.
void ga_draw_stage(Ga *ga, const GaStage *stage, const GaTarget *target, const GaObject *objects,
                   int count);

// Holds when the screen shows these objects on the stage: rays through a grid of pixels must find
// the depth that was drawn, and the colour that "glassay/lit.frag" or "glassay/surface.frag" gives.
// Only depth is compared on an object without a colour. `wire` is that of surface.frag.
void ga_expect_staged(Ga *ga, const GaStage *stage, const GaObject *objects, int count, float wire);
