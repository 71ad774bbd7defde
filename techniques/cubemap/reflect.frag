// A metal that shows what the cube map holds along the reflected ray.
in vec3 world_position;
in vec3 world_normal;

uniform samplerCube environment;
uniform mat4 view;
uniform vec3 color, eye;
uniform bool view_space, turn_back;

out vec4 pixel;

void main() {
    vec3 ray;
    if (view_space) {
        // The eye is at the origin here. The map is fixed in the world, so the ray must go back.
        ray = reflect((view * vec4(world_position, 1.0)).xyz, normalize(mat3(view) * world_normal));
        ray = turn_back ? transpose(mat3(view)) * ray : ray;
    } else {
        ray = reflect(world_position - eye, normalize(world_normal));
    }
    pixel = vec4(color * textureLod(environment, ray, 0.0).rgb, 1.0);
}
