#version 400 core
// Curved point-normal triangles (Vlachos and others, 2001): a cubic Bézier triangle made from three
// positions and three normals. An edge's curve depends on its two ends alone, so neighbours meet.
#include "evaluate.glsl"

// The point a third of the way from corner i to corner j, dropped onto i's tangent plane.
vec3 near(int i, int j) {
    vec3 edge = point[j].position - point[i].position;
    return point[i].position + (edge - dot(edge, point[i].normal) * point[i].normal) / 3.0;
}

// The mean of the two normals, reflected in the plane across the edge, which lets it follow an S.
vec3 middle_normal(int i, int j) {
    vec3 along = normalize(point[j].position - point[i].position);
    return normalize(reflect(point[i].normal + point[j].normal, along));
}

void main() {
    vec3 w = gl_TessCoord, position = vec3(0.0), normal = vec3(0.0), centre = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        vec3 a = near(i, j), b = near(j, i);
        position += w[i] * w[i] * w[i] * point[i].position;
        position += 3.0 * w[i] * w[j] * (w[i] * a + w[j] * b);
        normal += w[i] * w[i] * point[i].normal + w[i] * w[j] * middle_normal(i, j);
        centre += (a + b) / 4.0 - point[i].position / 6.0;
    }
    set_surface(position + 6.0 * w.x * w.y * w.z * centre, normalize(normal), color);
}
