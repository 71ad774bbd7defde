#include "surfaces.glsl"

in vec2 uv;

uniform int taps;
uniform float radius;
uniform bool range_check;

out float open;

const float TURN = 6.2831853;

void main() {
    vec3 p = position_at(uv), n = texture(normals, uv).xyz;
    vec2 reach = 0.5 * radius / -p.z * vec2(projection[0][0], projection[1][1]);
    // Each pixel of a 4 by 4 block turns and stretches the spiral in its own way.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    int index = cell.x + 4 * cell.y;
    float twist = float(index * 7 & 15) / 16.0, stretch = (float(index * 11 & 15) + 0.5) / 16.0;
    float blocked = 0.0;
    for (int i = 0; i < taps; i++) {
        float angle = TURN * fract(twist + 0.381966 * float(i));
        vec2 offset = (float(i) + stretch) / float(taps) * vec2(cos(angle), sin(angle));
        vec3 v = position_at(uv + reach * offset) - p;
        // The sine of its height over the surface, less a bias for the precision of depth.
        float height = max(dot(v, n) / (length(v) + 0.02 * radius) - 0.08, 0.0);
        blocked +=
            height * (range_check ? 1.0 - smoothstep(0.5 * radius, 1.5 * radius, length(v)) : 1.0);
    }
    // Most taps fall on the surface itself even in a crease. The gain makes up for that.
    open = max(1.0 - 3.6 * blocked / float(taps), 0.0);
}
