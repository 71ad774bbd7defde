flat in vec3 color;

uniform float shade;

out vec4 pixel;

void main() {
    pixel = vec4(shade * color, 1.0);
}
