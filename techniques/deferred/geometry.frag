// All that lighting needs to know of a surface. The ambient light goes out in the same pass.
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color;
uniform float ambient;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
// A copy: GL 3.3 cannot sample the depth buffer while light volumes are tested against it.
layout(location = 2) out vec4 depth;
layout(location = 3) out vec4 radiance;

void main() {
    albedo = vec4(color, 1.0);
    normal = vec4(normalize(world_normal), 1.0);
    depth = vec4(gl_FragCoord.z);
    radiance = vec4(ambient * ambient_light(color, normal.xyz), 1.0);
}
