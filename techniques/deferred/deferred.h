// What the scene, the drawing and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { MAX_LIGHTS = 1024, PANES = 3 };
enum { ALBEDO, NORMAL, DEPTH, RADIANCE };            // the G-buffer's attachments
enum { VOLUMES, FULLSCREEN, FORWARD, FORWARD_LOOP }; // the choices of `method`

#define GLASS_OPACITY 0.35f
#define GLASS_GLOW 70.0f // times the ambient light, so that a pane shows where no lamp is near

// One row of the texture that the shaders read.
typedef struct {
    vec3s position;
    float range; // no light reaches farther; 0 for a directional light
    vec3s color;
    float unused;
    vec3s direction; // in which it shines
    float cone;      // cosine of a spot's half angle; below -1 for none
} Light;

typedef struct {
    GaCamera camera;
    GaObject *objects, panes[PANES]; // panes are sorted from back to front
    Light *lights;                   // the directional ones first
    int object_count, light_count, directional_count;
    float ambient;
} Scene;

typedef struct {
    Scene scene;
    GaTexture *lights;
    GaMesh *ball; // just encloses the unit sphere
    GaTarget *gbuffer, *radiance;
    GaProgram *geometry, *fullscreen, *volume, *forward, *present, *bulb;
} Deferred;

Scene scene_new(Ga *ga);

extern const GaInvariant deferred_invariants[];
