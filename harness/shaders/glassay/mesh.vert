// A mesh in world space. With GL_CLIP_DISTANCE0 on, what lies behind clip_plane is cut away.
// Leave clip_plane zero otherwise: Mesa's software drivers clip even when it is off.
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 tangent;

uniform mat4 model, view, projection;
uniform vec4 clip_plane;

out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 surface_uv;
invariant gl_Position; // so that later passes can test for equal depth

void main() {
    vec4 world = model * vec4(position, 1.0);
    world_position = world.xyz;
    world_normal = transpose(inverse(mat3(model))) * normal;
    world_tangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    surface_uv = uv;
    gl_ClipDistance[0] = dot(world, clip_plane);
    gl_Position = projection * (view * world);
}
