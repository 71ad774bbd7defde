// An instance for each light: a ball of its range, or with FULLSCREEN the whole viewport.
#include "lights.glsl"

uniform int first;

flat out vec4 place, tint, aim;

#ifdef FULLSCREEN
vec4 corner() {
    return vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
#else
in vec3 position;

uniform mat4 view, projection;
uniform float size; // as a share of the range

vec4 corner() {
    return projection * (view * vec4(place.xyz + size * place.w * position, 1.0));
}
#endif

void main() {
    mat3x4 light = fetch_light(first + gl_InstanceID);
    place = light[0];
    tint = light[1];
    aim = light[2];
    gl_Position = corner();
}
