// The world position as a colour, so that an invariant can tell which point a pixel shows.
in vec3 world_position;

out vec4 pixel;

void main() {
    pixel = vec4(world_position / 12.0 + 0.5, 1.0);
}
