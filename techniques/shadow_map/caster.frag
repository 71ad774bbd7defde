// Depth is written anyway. A variance map also keeps the distance along the light, and its square.
in vec3 world_position;

uniform mat4 view;

out vec2 moments;

void main() {
    float depth = -(view * vec4(world_position, 1.0)).z;
    moments = vec2(depth, depth * depth);
}
