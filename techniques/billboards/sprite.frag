// Colours are premultiplied by alpha, so that filtering draws no dark fringe.
in vec3 sprite;

uniform sampler2DArray sprites;

out vec4 pixel;

void main() {
    pixel = texture(sprites, sprite);
}
