uniform int columns;

flat out vec3 color;

void main() {
    const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1),
                                   vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    int tile = gl_VertexID / 6;
    vec2 centre = (vec2(tile % columns, tile / columns) + 0.5) / float(columns);
    color = vec3(centre, 0.8);
    gl_Position = vec4((centre + 0.35 * corners[gl_VertexID % 6] / float(columns)) * 2.0 - 1.0, 0, 1);
}
