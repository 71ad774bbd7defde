#pragma once
// A clear day, as the backdrop of outdoor scenes. Colours are linear.

const vec3 HORIZON = vec3(0.72, 0.78, 0.84);

// `direction` has unit length.
vec3 sky_color(vec3 direction) {
    return mix(vec3(0.13, 0.3, 0.68), HORIZON, exp(-4.5 * max(direction.y, 0.0)));
}

// Fades a surface into the horizon from 6 to 14 units from the y axis, to hide the floor's edge.
vec3 hazed(vec3 color, vec3 position) {
    return mix(color, HORIZON, smoothstep(6.0, 14.0, length(position.xz)));
}

// The direction that a perspective camera sees at `uv`, from 0 to 1 across its picture.
vec3 view_direction(mat4 view, mat4 projection, vec2 uv) {
    vec2 slope = (uv * 2.0 - 1.0) / vec2(projection[0][0], projection[1][1]);
    return normalize(vec3(slope, -1.0) * mat3(view));
}
