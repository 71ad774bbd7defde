// The floor's texture, unlit so that a pixel is the look-up itself.
in vec3 world_position;

uniform sampler2D picture;
uniform float repeats;

out vec4 pixel;

void main() {
    pixel = texture(picture, world_position.xz * repeats);
}
