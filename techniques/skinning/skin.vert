// Linear blend skinning: each vertex follows a weighted mean of its bones' matrices.
#include "glassay/surface.glsl"

in vec3 position;
in vec3 normal;
layout(location = 4) in vec4 bones;
layout(location = 5) in vec4 weights;

uniform mat4 palette[BONES]; // from the bind pose to the present one
uniform vec3 color;

void main() {
    mat4 blend = mat4(0.0);
    for (int i = 0; i < 4; i++)
        blend += weights[i] * palette[int(bones[i])];
    // Bones only turn and move, so the same matrix serves for the normal.
    set_surface((blend * vec4(position, 1.0)).xyz, normalize(mat3(blend) * normal), color);
}
