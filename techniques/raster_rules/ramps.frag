// Seven ramps of linear light, one for each mix of the primaries.
in vec2 uv;

out vec4 pixel;

void main() {
    int mix_of = int(uv.y * 7.0) + 1;
    pixel = vec4(uv.x * uv.x * vec3(mix_of & 1, (mix_of >> 1) & 1, mix_of >> 2), 1.0);
}
