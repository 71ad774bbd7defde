#version 400 core
// Control points are in world space already, and are not projected until they have been evaluated.
in vec3 position;
in vec3 normal;

out Point { vec3 position; vec3 normal; } point;

void main() {
    point.position = position;
    point.normal = normal;
}
