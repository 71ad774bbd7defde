#include "arithmetic.glsl"
in vec2 uv;
out vec4 pixel;

void main() {
    pixel = vec4(uv, uv.yx * 0.5);
#if defined(STYLE_arithmetic)
    pixel = iterate_arithmetic(pixel);
#elif defined(STYLE_transcendental)
    for (int i = 0; i < steps; i++)
        pixel.xy = vec2(sin(pixel.y * 3.0), exp2(-abs(pixel.x)));
#else
    // All of the work decides a discard, as in a ray marcher.
    vec3 ray = normalize(vec3(uv - 0.5, 1.0));
    float reach = 0.0;
    for (int i = 0; i < steps; i++)
        reach = min(reach + length(ray * reach - vec3(0, 0, 3)) - 1.2, 9.0);
    if (reach > 8.0)
        discard;
    pixel.z = reach * 0.3;
#endif
}
