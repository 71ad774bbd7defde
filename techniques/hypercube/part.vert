// A ball for each vertex of the n-cube, or a rod for each edge. The instance number says which.
#include "glassay/surface.glsl"

in vec3 position;
in vec3 normal;

uniform int n;
uniform float rotation[MAX_N * MAX_N]; // by rows
uniform vec3 colors[MAX_N + 1];        // of the edges along each axis, and last of the balls
uniform bool rods;
uniform float viewpoint, scale, radius;
uniform bool no_gap; // a mutant

// Bit i of a vertex's number is the sign of its coordinate i.
float coordinate(int vertex, int row) {
    float sum = 0.0;
    for (int i = 0; i < n; i++)
        sum += rotation[row * MAX_N + i] * float((vertex >> i & 1) * 2 - 1);
    return sum;
}

// Each dimension above the third is dropped by a perspective view along it, from `viewpoint` away.
// One such view after another comes to a single divide.
vec3 project(int vertex) {
    float depth = viewpoint;
    for (int row = 3; row < n; row++)
        depth -= coordinate(vertex, row);
    vec3 p = vec3(coordinate(vertex, 0), coordinate(vertex, 1), coordinate(vertex, 2));
    return vec3(0.0, HEIGHT, 0.0) + p * (scale * viewpoint / depth);
}

void main() {
    if (!rods) {
        set_surface(project(gl_InstanceID) + radius * position, normal, colors[MAX_N]);
        return;
    }
    // An edge is an axis and the other n - 1 bits. A gap is opened in those for the axis's own bit.
    int axis = gl_InstanceID >> (n - 1), others = gl_InstanceID & ((1 << (n - 1)) - 1);
    int below = others & ((1 << axis) - 1), vertex = no_gap ? others : below | (others - below) << 1;
    vec3 from = project(vertex), to = project(vertex ^ 1 << axis), along = normalize(to - from);
    vec3 side = normalize(cross(along, vec3(0.27, 0.53, 0.8))); // oblique, so that no edge lies along it
    vec3 outward = normal.x * side + normal.z * cross(side, along);
    set_surface(mix(from, to, position.y) + radius * outward, outward, colors[axis]);
}
