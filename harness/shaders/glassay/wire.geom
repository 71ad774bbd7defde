// Tells each vertex which corner of its triangle it is, so that surface.frag can draw the edges.
#include "glassay/surface_block.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in SURFACE given[];
out SURFACE surface;

void main() {
    for (int i = 0; i < 3; i++) {
        surface.position = given[i].position;
        surface.normal = given[i].normal;
        surface.color = given[i].color;
        surface.corner = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
