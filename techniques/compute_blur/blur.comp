#version 430 core
// One direction of the blur. A group works on GROUP pixels of one line.
layout(local_size_x = GROUP) in;

layout(binding = 0, rgba8) writeonly uniform image2D blurred;
uniform sampler2D source;
uniform bool vertical;
uniform int radius;
uniform int apron; // the radius, but for a mutant
uniform float weights[MAX_RADIUS + 1];

ivec2 texel_at(int along) {
    ivec2 texel = ivec2(along, gl_WorkGroupID.y);
    return vertical ? texel.yx : texel;
}

vec4 fetch(int along) {
    return texelFetch(source, clamp(texel_at(along), ivec2(0), textureSize(source, 0) - 1), 0);
}

#ifdef SHARED
// The group's pixels, with an apron at each end for the taps that reach beyond them.
shared vec4 line[GROUP + 2 * MAX_RADIUS];

vec4 tap(int offset) {
    return line[clamp(int(gl_LocalInvocationID.x) + apron + offset, 0, GROUP + 2 * apron - 1)];
}
#else
vec4 tap(int offset) {
    return fetch(int(gl_GlobalInvocationID.x) + offset);
}
#endif

void main() {
#ifdef SHARED
    // Invocations past the end of the line must load too, and must reach the barrier.
    for (int i = int(gl_LocalInvocationID.x); i < GROUP + 2 * apron; i += GROUP)
        line[i] = fetch(int(gl_WorkGroupID.x) * GROUP - apron + i);
    memoryBarrierShared();
    barrier();
#endif
    vec4 sum = weights[0] * tap(0);
    for (int i = 1; i <= radius; i++)
        sum += weights[i] * (tap(-i) + tap(i));
    imageStore(blurred, texel_at(int(gl_GlobalInvocationID.x)), sum); // ignored outside the image
}
