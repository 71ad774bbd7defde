// The light that is too bright to display, averaged over blocks.
#include "exposure.glsl"

out vec4 pixel;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * SHRINK, last = textureSize(radiance, 0) - 1;
    float gain = exposure();
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SHRINK * SHRINK; i++) {
        ivec2 at = min(corner + ivec2(i % SHRINK, i / SHRINK), last);
        sum += max(gain * texelFetch(radiance, at, 0).rgb - 1.0, 0.0);
    }
    pixel = vec4(sum / float(SHRINK * SHRINK), 1.0);
}
