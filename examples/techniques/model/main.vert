#version 330 core

in vec3 position;
in vec3 normal; // there are also vec2 uv and vec4 tangent

uniform mat4 model, view, projection;
uniform mat3 normal_matrix;

out vec3 world_normal;

void main() {
    world_normal = normal_matrix * normal;
    gl_Position = projection * view * model * vec4(position, 1.0);
}
