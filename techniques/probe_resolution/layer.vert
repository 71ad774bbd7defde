// One triangle over the viewport, at a given depth, brighter towards the top right.
uniform vec3 color;
uniform float depth;

out vec3 shaded;

void main() {
    vec2 uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    shaded = color * (0.2 + 0.4 * (uv.x + uv.y));
    gl_Position = vec4(uv * 2.0 - 1.0, depth, 1.0);
}
