// One direction of the blur. A linear filter reads two taps at once, when it samples between them
// in the ratio of their weights.
in vec2 uv;

uniform sampler2D source;
uniform bool vertical;
uniform int radius;
uniform float weights[MAX_RADIUS + 1];

out vec4 pixel;

void main() {
    vec2 texel = (vertical ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) / vec2(textureSize(source, 0));
    pixel = weights[0] * textureLod(source, uv, 0.0);
    for (int i = 1; i <= radius; i += 2) {
        float pair = weights[i] + weights[i + 1];
        vec2 offset = (float(i) + weights[i + 1] / pair) * texel;
        pixel += pair * (textureLod(source, uv - offset, 0.0) + textureLod(source, uv + offset, 0.0));
    }
}
