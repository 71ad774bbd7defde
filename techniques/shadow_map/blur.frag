// One direction of a box filter. Moments, unlike depths, can be averaged before the comparison.
uniform sampler2D source;
uniform vec2 direction;
uniform int radius;

out vec2 moments;

void main() {
    ivec2 last = textureSize(source, 0) - 1;
    moments = vec2(0.0);
    for (int i = -radius; i <= radius; i++)
        moments += texelFetch(source, clamp(ivec2(gl_FragCoord.xy + i * direction), ivec2(0), last), 0).rg;
    moments /= 2 * radius + 1;
}
