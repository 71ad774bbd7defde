#version 330 core
uniform sampler2D image;
uniform int steps, taps;
out vec4 pixel;
void main() {
    pixel = vec4(0.5);
    for (int i = 0; i < steps; i++)
        pixel = sqrt(pixel);
    for (int i = 0; i < taps; i++)
        pixel += texture(image, vec2(i));
}
