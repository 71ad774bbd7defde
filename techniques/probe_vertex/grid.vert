layout(location = 0) in vec4 data[ATTRIBUTES];

uniform int steps;
uniform float cover;

out vec3 shaded;

void main() {
    // Every attribute and every step reaches the colour, so the compiler can drop none.
    vec2 p = vec2(0.0);
    for (int i = 0; i < ATTRIBUTES; i++)
        p += data[i].xy / float(ATTRIBUTES);
    vec3 waves = vec3(0.0);
    for (int i = 1; i <= steps; i++) {
        vec3 phase = fract(vec3(p.x + p.y, p.x - p.y, p.y) * (1.0 + float(i) / float(steps)));
        waves += abs(phase - 0.5);
    }
    shaded = 0.1 + 1.7 * waves / float(steps);
    gl_Position = vec4((data[0].xy * 2.0 - 1.0) * cover, 0.0, 1.0);
}
