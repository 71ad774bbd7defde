#include "glassay/color.glsl"

const int DIRECTIONAL = 0, SPOT = 2;

struct Light {
    vec3 strength;
    int type;
    vec3 position;
    float range;
    vec3 direction;
    float spot_power;
};

layout(std140) uniform Lights {
    Light lights[MAX_LIGHTS];
};

in vec3 world_position;
in vec3 world_normal;

uniform int light_count;
uniform vec3 eye, ambient, color, reflectance;
uniform float shininess;
uniform bool specular, renormalise, normalised_lobe, fresnel;

out vec4 pixel;

// What arrives from one light, and from where.
vec3 incoming(Light light, out vec3 to_light) {
    to_light = -light.direction;
    if (light.type == DIRECTIONAL)
        return light.strength;
    vec3 offset = light.position - world_position;
    to_light = normalize(offset);
    float share = max(1.0 - length(offset) / light.range, 0.0);
    if (light.type == SPOT)
        share *= pow(max(dot(-to_light, light.direction), 1e-4), light.spot_power);
    return share * light.strength;
}

vec3 highlight(vec3 normal, vec3 to_light, vec3 to_eye) {
    vec3 halfway = normalize(to_light + to_eye);
    float lobe = pow(max(dot(normal, halfway), 1e-4), shininess);
    float grazing = fresnel ? pow(max(1.0 - dot(halfway, to_light), 1e-4), 5.0) : 0.0;
    return mix(reflectance, vec3(1.0), grazing) * lobe *
           (normalised_lobe ? (shininess + 8.0) / 8.0 : 1.0);
}

void main() {
    vec3 normal = renormalise ? normalize(world_normal) : world_normal;
    vec3 to_eye = normalize(eye - world_position);
    vec3 sum = ambient * color;
    for (int i = 0; i < light_count; i++) {
        vec3 to_light;
        vec3 light = incoming(lights[i], to_light);
        vec3 reflected = specular ? color + highlight(normal, to_light, to_eye) : color;
        sum += light * max(dot(normal, to_light), 0.0) * reflected;
    }
    pixel = vec4(encode_srgb(sum), 1.0);
}
