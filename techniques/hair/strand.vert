// One instance is one strand: a ribbon along a cubic Bézier curve, turned to face the viewer.
layout(location = 0) in mat4 points; // w: how much a control point follows the wind
layout(location = 4) in float shade;

uniform mat4 view, projection, to_map;
uniform vec3 wind;
uniform int segments;
uniform float width;

out vec3 position, tangent, in_map;
out vec2 ribbon; // -1 to 1 across it, and 0 to 1 along
flat out float tone;

void main() {
    float t = float(gl_VertexID / 2) / float(segments), s = 1.0 - t;
    vec4 point = points * vec4(s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t);
    vec4 slope = points * vec4(-s * s, s * s - 2.0 * s * t, 2.0 * s * t - t * t, t * t);
    position = point.xyz + point.w * wind;
    tangent = normalize(slope.xyz + slope.w * wind);
    ribbon = vec2(gl_VertexID % 2 * 2 - 1, t);
    tone = shade;
    in_map = (to_map * vec4(position, 1.0)).xyz;

    // Seen end on, a ribbon narrows to nothing rather than spinning round.
    vec2 along = (mat3(view) * tangent).xy;
    vec2 across = vec2(-along.y, along.x) / max(length(along), 0.3);
    gl_Position = projection * (view * vec4(position, 1.0) + vec4(0.5 * width * ribbon.x * across, 0.0, 0.0));
}
