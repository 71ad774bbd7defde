#version 330 core
uniform float width = 1.0;
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 4.0 * width - 1.0 : -1.0, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
