// The backdrop, for fullscreen.vert and ga_uniform_camera().
#include "glassay/color.glsl"
#include "glassay/sky.glsl"

in vec2 uv;

uniform mat4 view, projection;

out vec4 pixel;

void main() {
    pixel = vec4(encode_srgb(sky_color(view_direction(view, projection, uv))), 1.0);
}
