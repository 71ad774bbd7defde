// One vertex of a patch. Its index holds its column and row, and the height map holds the rest.
#include "glassay/surface.glsl"

uniform sampler2D heights; // normal and height
uniform ivec2 origin;      // in cells
uniform int spacing, quads, stitched;

void main() {
    ivec2 at = ivec2(gl_VertexID & ((1 << ROW_BITS) - 1), gl_VertexID >> ROW_BITS);
    // Beside a coarser patch, every other vertex falls back onto the one before it. That leaves
    // just the neighbour's vertices along the edge, and so neither a gap nor a T-junction.
    int edges = stitched & (int(at.x == 0) | int(at.x == quads) << 1 | int(at.y == 0) << 2 |
                            int(at.y == quads) << 3);
    at &= ~ivec2((edges & 12) != 0, (edges & 3) != 0);

    ivec2 cell = origin + spacing * at;
    vec4 ground = texelFetch(heights, cell, 0);
    vec2 xz = HALF_SIDE * (2.0 * vec2(cell) / vec2(textureSize(heights, 0) - 1) - 1.0);
    vec3 color = mix(vec3(0.3, 0.24, 0.18), vec3(0.14, 0.36, 0.08), smoothstep(0.75, 0.97, ground.y));
    color = mix(color, vec3(0.9), smoothstep(0.9, 1.3, ground.w));
    set_surface(vec3(xz.x, ground.w, xz.y), ground.xyz, color);
}
