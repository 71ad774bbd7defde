// The mean of 4 by 4 pixels, which holds every spiral once. Other surfaces get no weight.
#include "surfaces.glsl"

in vec2 uv;

uniform sampler2D sampled;
uniform int size;

out float open;

void main() {
    vec2 pixel = 1.0 / vec2(textureSize(sampled, 0)), sum = vec2(0.0);
    vec3 p = position_at(uv), n = texture(normals, uv).xyz;
    for (int i = 0; i < size * size; i++) {
        vec2 at = uv + pixel * vec2(ivec2(i % size, i / size) - size / 2);
        float off_plane = abs(dot(position_at(at) - p, n));
        sum += vec2(textureLod(sampled, at, 0.0).r, 1.0) * max(1.0 - off_plane / 0.08, 0.0);
    }
    open = sum.x / sum.y;
}
