#version 330 core
uniform sampler2D image;
uniform int frame_index;
out vec4 pixel;
void main() {
    pixel = texture(image, vec2(0.5)) + float(frame_index % 2);
}
