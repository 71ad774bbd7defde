// A surface under a run of lights, with no G-buffer between. The result is premultiplied.
#include "lights.glsl"
#include "shade.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color, eye;
uniform int first, count;
uniform float ambient, opacity;

out vec4 pixel;

void main() {
    vec3 normal = normalize(world_normal), to_eye = normalize(eye - world_position);
    vec3 sum = ambient * ambient_light(color, normal);
    for (int i = first; i < first + count; i++)
        sum += shade(fetch_light(i), color, world_position, normal, to_eye);
    pixel = vec4(sum, 1.0) * opacity;
}
