flat in vec4 tint;

out vec4 pixel;

void main() {
    pixel = vec4(0.5 + 0.5 * tint.rgb / max(tint.r, max(tint.g, tint.b)), 1.0);
}
