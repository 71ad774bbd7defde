#version 430 core
// Consumes a free slot for each of this frame's new particles.
#include "buffers.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= uint(rate))
        return;
    int last = atomicAdd(unused.count, -1) - 1;
    if (last < 0) { // the pool has run dry
        atomicAdd(unused.count, 1);
        return;
    }
    // Which slot it gets is a matter of luck, so nothing about a particle may depend on that.
    uint slot = unused.slots[last], serial = uint(frame * rate) + gl_GlobalInvocationID.x;
    pool[slot] = Particle(vec3(0.0, NOZZLE_HEIGHT, 0.0), 0.0, launch_of(serial).xyz, serial);
    APPEND(after, slot);
}
