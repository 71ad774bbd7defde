// Brightest where the surface turns away, as a thin shell is under x-rays.
in vec3 world_position;
in vec3 world_normal;

uniform vec3 eye;

out vec4 pixel;

void main() {
    float rim = 1.0 - abs(dot(normalize(world_normal), normalize(eye - world_position)));
    pixel = vec4(mix(vec3(0.05, 0.2, 0.5), vec3(0.6, 1.0, 1.0), rim), 0.65 + 0.35 * rim);
}
