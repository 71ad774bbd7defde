#version 430 core
#include "arithmetic.glsl"
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Cells { vec4 cells[]; };

// Reads the first half of the cells and writes the second.
void main() {
    uint count = gl_NumWorkGroups.x * 64u, at = gl_GlobalInvocationID.x;
    vec4 value = vec4(at) / float(count);
#ifdef STYLE_memory
    for (uint i = 0u; i < uint(steps); i++)
        value += cells[(at * 31u + i * 977u) % count];
#else
    value = iterate_arithmetic(value);
#endif
    cells[count + at] = value;
}
