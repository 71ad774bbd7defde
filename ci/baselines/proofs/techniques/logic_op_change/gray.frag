out vec4 pixel;

void main() {
    pixel = vec4(0.5);
}
