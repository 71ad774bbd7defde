#version 400 core
// Chooses how finely to cut each edge of a patch, and its inside.
layout(vertices = POINTS) out;

in Point { vec3 position; vec3 normal; } given[];
out Point { vec3 position; vec3 normal; } point[];

uniform vec3 eye;
uniform float level;   // at a distance of 4
uniform float falloff; // the power of the distance that it is divided by

float level_at(vec3 position) {
    return clamp(falloff == 0.0 ? level : level * pow(4.0 / distance(eye, position), falloff),
                 2.0, 63.0);
}

vec3 centre() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < POINTS; i++)
        sum += given[i].position;
    return sum / float(POINTS);
}

// It depends on the edge's two ends alone, so the patch on the other side finds the same.
float edge_level(int a, int b) {
#ifdef CENTRE_LEVELS
    return level_at(centre());
#else
    return level_at(0.5 * (given[a].position + given[b].position));
#endif
}

void main() {
    point[gl_InvocationID].position = given[gl_InvocationID].position;
    point[gl_InvocationID].normal = given[gl_InvocationID].normal;
    if (gl_InvocationID != 0)
        return;
#if POINTS == 3
    // Outer level i belongs to the edge opposite corner i.
    vec4 outer = vec4(edge_level(1, 2), edge_level(2, 0), edge_level(0, 1), 1.0);
#else
    // Points lie in rows along u. The edges are u = 0, v = 0, u = 1 and v = 1, in that order.
    const int last = POINTS - 1, row_end = POINTS == 4 ? 1 : 3;
    vec4 outer = vec4(edge_level(0, last - row_end), edge_level(0, row_end),
                      edge_level(row_end, last), edge_level(last - row_end, last));
#endif
#ifdef WRONG_EDGES
    outer.xy = outer.yx;
#endif
    for (int i = 0; i < 4; i++)
        gl_TessLevelOuter[i] = outer[i];
    gl_TessLevelInner[0] = gl_TessLevelInner[1] = level_at(centre());
}
