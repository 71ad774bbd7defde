in vec2 uv;

uniform sampler2D rays;
uniform vec3 tint;

out vec4 pixel;

void main() {
    pixel = vec4(tint * texture(rays, uv).r, 0.0);
}
