in Corner { vec4 tint; } corner;
out vec4 pixel;

void main() {
    pixel = corner.tint;
}
