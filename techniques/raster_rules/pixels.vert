// Positions are in pixels, and a whole number is a pixel's centre. The colour rides in the normal.
in vec3 position;
in vec3 normal;

uniform vec2 size;

flat out vec3 color;

void main() {
    color = normal;
    gl_Position = vec4((position.xy + 0.5) / size * 2.0 - 1.0, 0.0, 1.0);
}
