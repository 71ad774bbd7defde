// An instance is four vec4: three rows of its model matrix, and its colour. Only the way that they
// arrive differs between the methods.
#include "glassay/surface.glsl"

in vec3 position;
in vec3 normal;

#if defined(UNIFORMS)
uniform mat4 instance;
#elif defined(BUFFER_TEXTURE)
uniform samplerBuffer instances;
#else
layout(location = 4) in mat4 instance;
#endif

void main() {
#ifdef BUFFER_TEXTURE
    mat4 instance;
    for (int i = 0; i < 4; i++)
        instance[i] = texelFetch(instances, 4 * gl_InstanceID + i);
#endif
    // A vector on the left meets the columns, which hold the rows. The scale is the same on every
    // axis, so normals need no matrix of their own.
    mat3x4 rows = mat3x4(instance);
    set_surface(vec4(position, 1.0) * rows, vec4(normal, 0.0) * rows, instance[3].rgb);
}
