// One light on one of three materials. Colours are as displayed, so that passes simply add up.
in vec3 world_position;
in vec3 world_normal;
in vec2 surface_uv;

uniform sampler2D albedo;
uniform vec3 eye;
uniform vec4 light; // a position, or with w = 0 a direction
uniform vec3 light_color;

out vec4 pixel;

void main() {
    vec3 normal = normalize(world_normal), to_eye = normalize(eye - world_position);
    vec3 to_light = light.xyz - light.w * world_position;
    float strength = 1.0 / (1.0 + 0.3 * light.w * dot(to_light, to_light));
    to_light = normalize(to_light);

    vec3 color = texture(albedo, surface_uv).rgb;
#if SHADER == 1
    color += pow(max(dot(normal, normalize(to_light + to_eye)), 1e-3), 12.0);
#elif SHADER == 2
    float grazing = 1.0 - dot(normal, to_eye);
    color += grazing * grazing;
#endif
    float ambient = 0.4 * (1.0 - light.w);
    pixel = vec4(color * light_color * strength * (ambient + max(dot(normal, to_light), 0.0)), 1.0);
}
