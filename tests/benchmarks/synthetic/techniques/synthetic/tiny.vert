uniform vec2 corner;
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner + uv * 0.005, 0.0, 1.0);
}
