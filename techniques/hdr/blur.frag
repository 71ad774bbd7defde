// A Gaussian along one axis, out to three standard deviations.
uniform sampler2D glow;
uniform vec2 axis;
uniform int radius;
uniform bool normalise;

out vec4 pixel;

void main() {
    ivec2 last = textureSize(glow, 0) - 1;
    vec4 sum = vec4(0.0);
    for (int i = -radius; i <= radius; i++) {
        ivec2 at = clamp(ivec2(gl_FragCoord.xy) + i * ivec2(axis), ivec2(0), last);
        sum += vec4(texelFetch(glow, at, 0).rgb, 1.0) *
               exp(-4.5 * float(i * i) / float(radius * radius));
    }
    pixel = normalise ? sum / sum.w : sum;
}
