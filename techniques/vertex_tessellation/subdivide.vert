// One instance is one coarse triangle, and gl_VertexID alone says where in it this vertex lies.
#include "glassay/surface.glsl"

// xyz is a corner, and w the factor of the edge from it to the next.
layout(location = 0) in mat3x4 corners;

uniform vec3 centre, color;
uniform float radius;
uniform bool from_one_end, unflipped; // mutants

// Always even, so that an edge is cut alike from both ends.
int segments(float factor) {
    return 2 * int(ceil(factor / 2.0));
}

// Where step i of n along an edge goes. The edge has its own cuts, 1 / factor apart from each end,
// with what is left over in the middle; so a growing factor opens new segments there from nothing.
float along_edge(int i, int n, float factor) {
    if (from_one_end)
        return min(float(i * segments(factor) / n) / factor, 1.0);
    float from_end = min(float(min(i, n - i) * segments(factor) / n) / factor, 0.5);
    return 2 * i <= n ? from_end : 1.0 - from_end;
}

void main() {
    int n = segments(max(corners[0].w, max(corners[1].w, corners[2].w)));
    int triangle = gl_VertexID / 3, corner = gl_VertexID % 3;
    // Row r has 2r + 1 triangles, so r² come before it. They point up and down in turn.
    int row = int(sqrt(float(triangle) + 0.5)), place = triangle - row * row;
    bool down = place % 2 == 1;
    corner = down && unflipped ? 2 - corner : corner;
    ivec2 at = ivec2(row, place / 2) + (down ? ivec2(corner == 1, corner > 0)
                                             : ivec2(corner > 0, corner == 2));
    // The draw is sized for the finest patch. What this one does not need shrinks to a point.
    ivec3 steps = row < n ? ivec3(n - at.x, at.x - at.y, at.y) : ivec3(n, 0, 0);

    vec3 flat_point = mat3(corners) * vec3(steps);
    for (int i = 0; i < 3; i++)
        if (steps[(i + 2) % 3] == 0)
            flat_point = mix(corners[i].xyz, corners[(i + 1) % 3].xyz,
                             along_edge(steps[(i + 1) % 3], n, corners[i].w));
    vec3 outward = normalize(flat_point);
    set_surface(centre + radius * outward, outward, color);
}
