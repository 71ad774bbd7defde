// One colour, written as it is.
uniform vec3 color;
uniform float alpha = 1.0;

out vec4 pixel;

void main() {
    pixel = vec4(color, alpha);
}
