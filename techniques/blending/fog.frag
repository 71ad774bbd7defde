// Fog as a layer over each surface: its alpha is the share of light lost on the way to the eye.
in vec3 world_position;

uniform mat4 view;
uniform vec3 fog_color;
uniform float density;
uniform int falloff; // exponential, squared, linear
uniform bool planar;

out vec4 pixel;

void main() {
    vec3 seen = (view * vec4(world_position, 1.0)).xyz;
    float depth = density * (planar ? -seen.z : length(seen));
    float kept = falloff == 2 ? max(1.0 - depth, 0.0) : exp(falloff == 1 ? -depth * depth : -depth);
    pixel = vec4(fog_color, 1.0 - kept);
}
