#version 430 core
// Moves each live particle on by a frame, and appends it to the next list or to the free one.
#include "buffers.glsl"

uniform vec3 gravity;
uniform bool euler, leak; // mutants

void main() {
    if (gl_GlobalInvocationID.x >= uint(before.count))
        return;
    uint slot = before.slots[gl_GlobalInvocationID.x];
    Particle p = pool[slot];
    float age = float(frame - int(p.serial) / rate), life = launch_of(p.serial).w;
    if (age >= life) {
        if (!leak)
            APPEND(unused, slot);
        return;
    }
    // The mean of the old and new velocities, which is exact under a constant force.
    p.position += STEP * (p.velocity + (euler ? 0.0 : 0.5 * STEP) * gravity);
    p.velocity += STEP * gravity;
    p.burnt = age / life;
    pool[slot] = p;
    APPEND(after, slot);
}
