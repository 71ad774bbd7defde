// The default vertex shader for a "mesh" in cases.json.
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 tangent;
layout(location = 4) in vec4 color;

uniform mat4 model, view, projection;
uniform mat3 normal_matrix;

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 surface_uv;
out vec4 surface_color;

void main() {
    vec4 world = model * vec4(position, 1.0);
    world_position = world.xyz;
    world_normal = normal_matrix * normal;
    // A mirroring transform turns the frame's handedness over.
    float mirror = determinant(mat3(model)) < 0.0 ? -1.0 : 1.0;
    world_tangent = vec4(mat3(model) * tangent.xyz, tangent.w * mirror);
    surface_uv = uv;
    surface_color = color;
    gl_Position = projection * (view * world);
}
