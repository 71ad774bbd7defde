#include "glassay/sky.glsl"

in vec2 uv;

uniform samplerCube environment;
uniform mat4 view, projection;

out vec4 pixel;

void main() {
    pixel = textureLod(environment, view_direction(view, projection, uv), 0.0);
}
