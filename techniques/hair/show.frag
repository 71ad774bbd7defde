// The transmittance at each of the eight depths, nearest the light first.
in vec2 uv;

uniform sampler2D near_maps, far_maps;

out vec4 pixel;

void main() {
    vec2 tiles = vec2(4.0 * uv.x, 2.0 * uv.y), at = fract(tiles);
    vec4 opacity = tiles.y > 1.0 ? textureLod(near_maps, at, 0.0) : textureLod(far_maps, at, 0.0);
    pixel = vec4(exp(-opacity[int(tiles.x)] * vec3(0.6, 1.0, 1.6)), 1.0);
}
