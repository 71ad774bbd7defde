// Shows each surface's direction as a colour.
#version 330 core

in vec3 world_normal;

out vec4 pixel;

void main() {
    pixel = vec4(0.5 + 0.5 * normalize(world_normal), 1.0);
}
