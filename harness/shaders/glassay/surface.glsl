#pragma once
// For a vertex, evaluation or geometry shader that makes up its own geometry: it calls
// set_surface() for each vertex, and surface.frag lights the result. Put wire.geom between the two
// to show the triangles.
#include "glassay/surface_block.glsl"

uniform mat4 view, projection;

out SURFACE surface;

// In world space. The colour is linear.
void set_surface(vec3 position, vec3 normal, vec3 color) {
    surface.position = position;
    surface.normal = normal;
    surface.color = color;
    surface.corner = vec3(1.0);
    gl_Position = projection * (view * vec4(position, 1.0));
}
