// The share of uniform light that is mirrored, as x F0 + y, by n.v across and roughness upwards.
#include "ggx.glsl"

in vec2 uv;

uniform int samples;

out vec4 pixel;

void main() {
    vec3 v = vec3(sqrt(1.0 - uv.x * uv.x), 0.0, uv.x);
    float alpha = uv.y * uv.y;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < samples; i++) {
        vec3 h = sample_facet(i, samples, alpha);
        float v_h = max(dot(v, h), 0.0), n_l = reflect(-v, h).z;
        // The BRDF times n.l over the density of l. D cancels.
        if (n_l > 0.0)
            sum += vec2(1.0 - grazing(v_h), grazing(v_h)) * visibility(n_l, v.z, alpha) * 4.0 *
                   n_l * v_h / h.z;
    }
    pixel = vec4(sum / float(samples), 0.0, 1.0);
}
