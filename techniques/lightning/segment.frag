// The core in red and the glow in green, both from the distance to the segment.
flat in vec4 segment;
flat in float brightness;

uniform float reach, core;

out vec4 pixel;

void main() {
    vec2 along = segment.zw - segment.xy, offset = gl_FragCoord.xy - segment.xy;
    float t = clamp(dot(offset, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
    float away = length(offset - t * along), near = max(1.0 - away / reach, 0.0);
    pixel = brightness * vec4(max(1.0 - away / core, 0.0), near * near * near, 0.0, 0.0);
}
