// The weighted mean of the source along the line from this pixel to the sun.
in vec2 uv;

uniform sampler2D source;
uniform vec2 sun_uv;
uniform int steps;

out float rays;

void main() {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < steps; i++) {
        float along = (float(i) + 0.5) / float(steps);
        sum += vec2(textureLod(source, mix(uv, sun_uv, along), 0.0).r, 1.0) * exp2(-2.0 * along);
    }
    rays = sum.x / sum.y;
}
