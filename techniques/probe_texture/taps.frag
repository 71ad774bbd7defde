in vec2 uv;

uniform sampler2D image;

out vec4 pixel;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++)
        sum += texture(image, uv + vec2(0.2, -0.2) * float(i) / float(TAPS));
    pixel = sum / float(TAPS);
}
