// Indexed triangle meshes. Front faces wind counter-clockwise.
#pragma once

#include <glassay/maths.h>
#include <glassay/technique.h>

typedef struct {
    vec3s position;
    vec3s normal;
    vec2s uv;
    float tangent[4]; // w is the handedness: bitangent = w * cross(normal, tangent)
} GaVertex;

// The arrays may be edited until the mesh is first drawn or bound.
typedef struct {
    GaVertex *vertices;
    uint32_t *indices;
    int vertex_count, index_count;
    GLuint vertex_array; // 0 until then
} GaMesh;

// Zeroed arrays, to fill in.
GaMesh *ga_mesh(Ga *ga, int vertex_count, int index_count);

// A grid of columns by rows quads over uv in [0, 1]. The front is the side that
// cross(dP/du, dP/dv) points to. `uv` is filled in for you.
typedef GaVertex GaSurfaceFunction(vec2s uv, const void *data);
GaMesh *ga_mesh_surface(Ga *ga, int columns, int rows, GaSurfaceFunction *evaluate,
                        const void *data);

// Shapes about the origin, with normals, uv and exact tangents.
GaMesh *ga_mesh_plane(Ga *ga, int cells);       // -1 to 1 in x and z, facing +y
GaMesh *ga_mesh_box(Ga *ga);                    // -1 to 1 on every axis
GaMesh *ga_mesh_sphere(Ga *ga, int segments);   // radius 1
GaMesh *ga_mesh_cylinder(Ga *ga, int segments); // radius 1, y from -1 to 1, with caps
GaMesh *ga_mesh_torus(Ga *ga, float tube_radius, int segments); // a ring of radius 1 around y

// The coarsest sphere: 20 equal faces, radius 1, with normals but no uv.
GaMesh *ga_mesh_icosahedron(Ga *ga);

// Replaces the tangents with ones computed from positions, normals and uv.
void ga_mesh_compute_tangents(GaMesh *mesh);

// Binds the mesh's vertex array, uploading it the first time. Locations 4 and up are yours.
// The GL_ARRAY_BUFFER binding is unchanged.
void ga_mesh_bind(Ga *ga, GaMesh *mesh);
void ga_mesh_draw(Ga *ga, GaMesh *mesh);
