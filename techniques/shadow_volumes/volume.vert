in vec4 position; // w is 0 at the far end of a volume

uniform mat4 view, projection;

void main() {
    gl_Position = projection * (view * position);
}
