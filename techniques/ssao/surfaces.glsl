#pragma once

uniform sampler2D depths, normals;
uniform mat4 projection;

// The point in view space that is seen at `uv`, held within the screen. Window depth is linear
// across a flat surface, so filtering it between pixels stays on that surface.
vec3 position_at(vec2 uv) {
    vec2 margin = 0.5 / vec2(textureSize(depths, 0));
    uv = clamp(uv, margin, 1.0 - margin);
    float away = projection[3][2] / (2.0 * textureLod(depths, uv, 0.0).r - 1.0 + projection[2][2]);
    return away * vec3((2.0 * uv - 1.0) / vec2(projection[0][0], projection[1][1]), -1.0);
}
