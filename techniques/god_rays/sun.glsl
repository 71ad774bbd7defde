#pragma once

uniform mat4 view, projection, sun_matrix;
uniform vec3 to_sun;
uniform sampler2D shadow;

// From the eye through a point of the screen, with a depth of 1 along the view.
vec3 view_ray(vec2 uv) {
    return vec3((2.0 * uv - 1.0) / vec2(projection[0][0], projection[1][1]), -1.0) * mat3(view);
}

// Four comparisons, filtered. Done by hand, since GL leaves open how a shadow sampler filters.
float sunlit(vec3 point) {
    vec3 p = 0.5 + 0.5 * (sun_matrix * vec4(point, 1.0)).xyz;
    vec2 size = vec2(textureSize(shadow, 0)), at = clamp(p.xy * size - 0.5, vec2(0.0), size - 2.0);
    ivec2 i = ivec2(at);
    vec4 lit =
        step(p.z, vec4(texelFetch(shadow, i, 0).r, texelFetch(shadow, i + ivec2(1, 0), 0).r,
                       texelFetch(shadow, i + ivec2(0, 1), 0).r, texelFetch(shadow, i + 1, 0).r));
    vec2 rows = mix(lit.xz, lit.yw, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}
