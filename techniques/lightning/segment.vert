// A rectangle round one segment, as far out as its glow reaches. Everything is in pixels.
layout(location = 0) in vec4 ends;
layout(location = 1) in float strength;

uniform vec2 size;
uniform float reach;

flat out vec4 segment;
flat out float brightness;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 low = min(ends.xy, ends.zw) - reach, high = max(ends.xy, ends.zw) + reach;
    segment = ends;
    brightness = strength;
    gl_Position = vec4(mix(low, high, corner) / size * 2.0 - 1.0, 0.0, 1.0);
}
