#version 330 core
uniform float size;
uniform int vertex_steps;
void main() {
    float depth = 0.5;
    for (int i = 0; i < vertex_steps; i++)
        depth *= depth;
    gl_Position = vec4(size * vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2) - 1.0, depth, 1.0);
}
