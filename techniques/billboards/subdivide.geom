// A triangle becomes 4 or 16, in one strip for each row, and every vertex moves out onto a sphere.
#include "glassay/surface.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 24) out;

in vec4 point[];

uniform int rows;
uniform vec3 centre, color;
uniform float radius;
uniform bool one_strip; // a mutant

void emit(int row, int column) {
    ivec3 steps = ivec3(rows - row - column, column, row);
    vec3 outward = normalize(mat3(point[0].xyz, point[1].xyz, point[2].xyz) * vec3(steps));
    set_surface(centre + radius * outward, outward, color);
    // Three colours on a triangular grid give each triangle one corner of each.
    surface.corner = vec3(equal(ivec3((column + 2 * row) % 3), ivec3(0, 1, 2)));
    EmitVertex();
}

void main() {
    for (int row = 0; row < rows; row++) {
        for (int column = rows - row; column > 0; column--) {
            emit(row, column);
            emit(row + 1, column - 1);
        }
        emit(row, 0);
        if (!one_strip)
            EndPrimitive();
    }
}
