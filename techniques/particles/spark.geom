// A square of pixels round each live particle.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in float burnt[];

uniform vec2 size; // of the picture
uniform float brightness;

flat out vec2 centre;
flat out vec3 color;

void main() {
    vec4 clip = gl_in[0].gl_Position;
    float heat = 1.0 - burnt[0];
    if (heat <= 0.0 || clip.w <= 0.0)
        return;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
        centre = (0.5 * clip.xy / clip.w + 0.5) * size;
        color = brightness * vec3(sqrt(heat), 0.75 * heat, 0.45 * heat * heat); // red cools last
        gl_Position = vec4((centre + SPARK_RADIUS * corner) / size * 2.0 - 1.0, 0.0, 1.0);
        EmitVertex();
    }
}
