uniform float pixel;
out Corner { vec4 tint; } corner;

void main() {
    vec2 centre = fract(float(gl_VertexID / 16 + gl_InstanceID) * vec2(0.7548777, 0.5698403));
    float angle = float(gl_VertexID % 16) * 0.3926991;
    vec2 offset = vec2(cos(angle), sin(angle));
#ifdef STYLE_slivers
    offset = offset.x * vec2(4.0) + offset.y * vec2(0.2, -0.2);
#endif
    corner.tint = vec4(centre, offset);
    gl_Position = vec4(centre * 1.8 - 0.9 + offset * pixel * 1.5, 0.0, 1.0);
}
