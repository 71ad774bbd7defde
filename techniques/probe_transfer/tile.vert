layout(location = 0) in vec4 bytes;

out vec3 color;

void main() {
    color = bytes.rgb;
}
