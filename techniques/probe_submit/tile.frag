flat in vec3 color;

uniform sampler2D image;
uniform float gain = 1.0;

out vec4 pixel;

void main() {
    pixel = vec4(color * texture(image, vec2(0.5)).rgb * gain * GAIN, 1.0);
}
