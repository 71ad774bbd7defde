// The colour under an open sky, and the normal in view space.
#include "glassay/lighting.glsl"

in vec3 world_normal;

uniform mat4 view;
uniform vec3 color;
uniform bool world_normals;

layout(location = 0) out vec4 lit;
layout(location = 1) out vec4 normal;

void main() {
    vec3 n = normalize(world_normal);
    lit = vec4(2.0 * ambient_light(color, n) + color * (0.42 + 0.15 * n.z), 1.0);
    normal = vec4(world_normals ? n : mat3(view) * n, 0.0);
}
