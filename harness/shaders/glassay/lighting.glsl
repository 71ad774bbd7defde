#pragma once
// The lighting that scenes share when light is not their subject. All colours are linear.

// Diffuse and highlight from a light of unit strength. Vectors have unit length and point away
// from the surface.
vec3 blinn_phong(vec3 albedo, vec3 normal, vec3 to_light, vec3 to_eye) {
    vec3 halfway = to_light + to_eye;
    float facing = dot(normal, halfway) * inversesqrt(max(dot(halfway, halfway), 1e-8));
    float highlight = pow(max(facing, 1e-4), 48.0);
    return (albedo + 0.35 * highlight) * max(dot(normal, to_light), 0.0);
}

// Sky above and ground below, so that unlit sides keep their shape.
vec3 ambient_light(vec3 albedo, vec3 normal) {
    return albedo * mix(vec3(0.07, 0.06, 0.05), vec3(0.17, 0.20, 0.26), 0.5 + 0.5 * normal.y);
}

// Two tones in x and z, `squares` to a unit. Edges are blended over a pixel, so that they do not
// depend on how a driver rounds.
vec3 checkered(vec3 albedo, vec3 position, float squares) {
    vec2 p = position.xz * squares;
    vec2 wave = abs(fract(0.5 * p - 0.25) - 0.5) * 2.0 - 0.5;
    vec2 side = clamp(2.0 * wave / max(fwidth(p), 1e-4), -1.0, 1.0);
    return squares > 0.0 ? albedo * (0.8 + 0.2 * side.x * side.y) : albedo;
}
