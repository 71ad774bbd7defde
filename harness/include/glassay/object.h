// Meshes with a transform and a colour: drawn by GL, and ray cast on the CPU for invariants.
#pragma once

#include <glassay/camera.h>
#include <glassay/mesh.h>

typedef struct {
    GaMesh *mesh;
    mat4s model;
    vec3s color;   // linear
    float checker; // squares per world unit of a two-tone pattern in x and z; 0 for none
} GaObject;

// Draws each with the current program, setting those of the uniforms `model`, `color` and
// `checker` that it has. "glassay/mesh.vert" and "glassay/lit.frag" make such a program.
void ga_draw_objects(Ga *ga, const GaObject *objects, int count);

// The objects as one mesh in world space, with the vertices of each merged by position and the
// triangles that this collapses left out. Normals are averaged across creases; there is no uv.
GaMesh *ga_weld_objects(Ga *ga, const GaObject *objects, int count);

typedef struct GaRayScene GaRayScene;

typedef struct {
    int object; // its index, or -1 for a miss
    float distance;
    vec3s position;
    vec3s normal; // interpolated from the vertices, of unit length
    vec2s uv;
    bool front; // the ray hit the triangle's front face
} GaHit;

// The objects' triangles in world space, indexed for rays.
GaRayScene *ga_ray_scene(Ga *ga, const GaObject *objects, int count);

// The nearest hit, on either side of a triangle, closer than `limit` times the ray's direction.
GaHit ga_ray_cast(const GaRayScene *scene, GaRay ray, float limit);
