in vec3 world_position;

const int ALL = 0, REFLECTION = 1, REFRACTION = 2, FRESNEL = 3; // the choices of `show`

uniform sampler2D reflection, refraction;
uniform vec4 waves[WAVES];
uniform vec3 eye;
uniform float index;
uniform int show;

out vec4 pixel;

vec2 wave_slope(vec2 p) {
    vec2 slope = vec2(0.0);
    for (int i = 0; i < WAVES; i++)
        slope += waves[i].w * waves[i].xy * cos(dot(waves[i].xy, p) + waves[i].z);
    return slope;
}

// The share of unpolarised light that is reflected, for the cosine of the angle of incidence.
float fresnel(float incident) {
    float refracted = sqrt(max(1.0 - (1.0 - incident * incident) / (index * index), 0.0));
    vec2 amplitude = vec2(incident - index * refracted, refracted - index * incident) /
                     vec2(incident + index * refracted, refracted + index * incident);
    return 0.5 * dot(amplitude, amplitude);
}

void main() {
    float range = distance(eye, world_position);
    // Far waves are smaller than a pixel, and would only sparkle.
    vec2 slope = wave_slope(world_position.xz) * (1.0 - smoothstep(8.0, 24.0, range));
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    float reflected = fresnel(max(dot(normal, eye - world_position) / range, 1e-3));

    // Both pictures line up with the screen. A wave only shifts where they are read.
    vec2 uv = gl_FragCoord.xy / textureSize(reflection, 0), shift = slope / range;
    vec3 above = textureLod(reflection, uv + 1.1 * shift, 0.0).rgb;
    vec3 below = textureLod(refraction, uv - 0.5 * shift, 0.0).rgb;
    // Light mixes linearly; squaring is near enough to undo the sRGB curve.
    vec3 both = sqrt(mix(below * below, above * above, reflected));
    pixel = vec4(show == ALL ? both : show == REFLECTION ? above : show == REFRACTION ? below : vec3(sqrt(reflected)), 1.0);
}
