// A point becomes a quad that stands on it and faces the eye.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in vec4 point[]; // foot and height

uniform mat4 view, projection;
uniform vec3 eye;
uniform bool upright;
uniform bool one_layer, mirrored; // mutants

out vec3 sprite; // uv and layer

void main() {
    vec3 foot = point[0].xyz, to_eye = eye - foot;
    vec3 right = normalize(cross(vec3(0.0, mirrored ? -1.0 : 1.0, 0.0), to_eye));
    vec3 up = upright ? vec3(0.0, 1.0, 0.0) : normalize(cross(to_eye, right));
    for (int i = 0; i < 4; i++) {
        vec2 uv = vec2(i & 1, i >> 1);
        vec3 corner = foot + point[0].w * (ASPECT * (uv.x - 0.5) * right + uv.y * up);
        // The primitive id counts the points of this draw, so the species needs no attribute.
        sprite = vec3(uv, one_layer ? 0 : gl_PrimitiveIDIn % SPECIES);
        gl_Position = projection * (view * vec4(corner, 1.0));
        EmitVertex();
    }
}
