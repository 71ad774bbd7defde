// Turns the n-th point into the n-th tile of the screen.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in vec3 color[];

out vec3 shaded;

void main() {
    ivec2 tile = ivec2(gl_PrimitiveIDIn % SIDE, gl_PrimitiveIDIn / SIDE);
    for (int i = 0; i < 4; i++) {
        shaded = color[0];
        gl_Position = vec4(vec2(tile + ivec2(i & 1, i >> 1)) * 2.0 / float(SIDE) - 1.0, 0.0, 1.0);
        EmitVertex();
    }
}
