in vec3 position;

out vec3 point;
flat out int index;

void main() {
    point = position;
    index = gl_VertexID;
}
