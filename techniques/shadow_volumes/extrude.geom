// One lit triangle's share of the volume: a side for each edge whose neighbour is unlit, and caps.
layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 18) out;

in vec3 point[];
flat in int index[];

uniform mat4 view, projection;
uniform vec3 light;
uniform bool near_cap, far_cap;

out vec4 corner; // in world space, for transform feedback

// From the lowest index, so that the triangle and its neighbours all round the same way.
bool faces_light(ivec3 t) {
    ivec3 id = ivec3(index[t.x], index[t.y], index[t.z]);
    t = id.x < min(id.y, id.z) ? t : id.y < id.z ? t.yzx : t.zxy;
    vec3 origin = point[t.x];
    return dot(cross(point[t.y] - origin, point[t.z] - origin), light - origin) > 0.0;
}

// w is 1 for the vertex itself, and 0 for its shadow at infinity.
void emit(int i, float w) {
    corner = vec4(point[i] - light * (1.0 - w), w);
    gl_Position = projection * (view * corner);
    EmitVertex();
}

void side(int from, int across, int to) {
    if (faces_light(ivec3(from, across, to)))
        return;
    emit(from, 1.0);
    emit(from, 0.0);
    emit(to, 1.0);
    emit(to, 0.0);
    EndPrimitive();
}

void cap(int a, int b, int c, float w) {
    emit(a, w);
    emit(b, w);
    emit(c, w);
    EndPrimitive();
}

void main() {
    if (!faces_light(ivec3(0, 2, 4)))
        return;
    side(0, 1, 2);
    side(2, 3, 4);
    side(4, 5, 0);
    if (near_cap)
        cap(0, 2, 4, 1.0);
    if (far_cap)
        cap(4, 2, 0, 0.0);
}
