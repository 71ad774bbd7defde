// A corner of a quad that the CPU has built.
in vec3 position;
in vec3 normal; // x is the layer
in vec2 uv;

uniform mat4 view, projection;

out vec3 sprite;

void main() {
    sprite = vec3(uv, normal.x);
    gl_Position = projection * (view * vec4(position, 1.0));
}
