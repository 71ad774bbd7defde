// The geometry shader does the work.
in vec4 position;

out vec4 point;

void main() {
    point = position;
}
