// One light on whatever the G-buffer holds at this pixel.
#include "shade.glsl"

flat in vec4 place, tint, aim;

uniform sampler2D albedos, normals, depths;
uniform mat4 unproject; // from (x, y, depth) in the window to the world
uniform vec3 eye;

out vec4 pixel;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 world = unproject * vec4(gl_FragCoord.xy, texelFetch(depths, at, 0).r, 1.0);
    vec3 position = world.xyz / world.w, normal = texelFetch(normals, at, 0).xyz;
    normal *= inversesqrt(max(dot(normal, normal), 1e-6)); // it is zero where nothing was drawn
    pixel = vec4(shade(mat3x4(place, tint, aim), texelFetch(albedos, at, 0).rgb, position, normal,
                       normalize(eye - position)), 0.0);
}
