in vec2 uv;

uniform int steps, block;
uniform float step_size;

out vec4 pixel;

void main() {
    ivec2 square = ivec2(gl_FragCoord.xy) / block;
    vec2 z = vec2(0.4, 0.0);
    if (((square.x + square.y) & 1) == 0) {
        float turn = 3.0 * uv.x * step_size;
        for (int i = 0; i < steps; i++)
            z += turn * vec2(-z.y, z.x);
    } else {
        float turn = 3.0 * uv.y * step_size;
        for (int i = 0; i < steps; i++)
            z += turn * vec2(z.y, -z.x);
    }
    pixel = vec4(0.5 + z, uv.y, 1.0);
}
