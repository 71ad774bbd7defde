// The mesh swollen along its normals, by the same number of pixels at any distance.
in vec3 position;
in vec3 normal;

uniform mat4 view, projection;
uniform float swell; // in the world, at unit distance

void main() {
    float range = -(view * vec4(position, 1.0)).z;
    gl_Position = projection * (view * vec4(position + swell * range * normal, 1.0));
}
