// What the drawing, the silhouettes and the invariants share.
#pragma once

#include <glassay/glassay.h>

enum { MAX_LIGHTS = 8, MAX_COLUMNS = 24, MAX_OBJECTS = 3 + 2 * MAX_COLUMNS };

// Each pass of light adds its own bit to the target's alpha, which so records what reached a pixel.
enum { AMBIENT_BIT = 1, FIRST_LIGHT_BIT = 2 };

typedef enum { NEAR_CAP = 1, FAR_CAP = 2 } Caps;

// Everything that casts a shadow, as one closed mesh in world space.
typedef struct {
    GaMesh *mesh;
    // Six indices a triangle, as GL_TRIANGLES_ADJACENCY has them: each corner, then the vertex that
    // lies across the edge from that corner to the next.
    uint32_t *adjacency;
} Casters;

// Triangles of homogeneous points, in a buffer.
typedef struct {
    GLuint buffer, vertex_array;
    int vertex_count;
} Volume;

typedef struct {
    vec3s position, color;
    Volume volume;
} Light;

typedef struct {
    GaCamera camera;
    GaObject objects[MAX_OBJECTS]; // the floor, then the casters
    int object_count, light_count;
    Light lights[MAX_LIGHTS];
    Casters casters;
    bool z_fail;
    int caps;
    vec4s *corners; // room for the largest volume
    GaProgram *surface, *volume, *extrude, *lamp, *present;
    GaMesh *bulb;
    GaTarget *radiance;
} Shadows;

Casters casters_new(Ga *ga, const GaObject *objects, int count);

// The most vertices that a volume can have.
int volume_capacity(const Casters *casters);

// Writes the volume's triangles, facing outward, and returns the number of vertices.
int volume_extrude(const Casters *casters, vec3s light, int caps, vec4s *out);

extern const GaInvariant shadow_invariants[];
