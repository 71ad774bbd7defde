// What the particles' drawing and their invariants share. The structs match buffers.glsl.
#pragma once

#include <glassay/glassay.h>

enum { MAX_LIFE = 64, GROUP = 64 }; // frames; invocations

#define STEP (1.0f / 60)
#define NOZZLE_HEIGHT 1.2f
#define SPARK_RADIUS 3.0f // pixels

typedef struct {
    float velocity[3];
    float life; // in frames
} Launch;

typedef struct {
    float position[3];
    float burnt; // the part of its life that is over
    float velocity[3];
    uint32_t serial; // how many were launched before it
} Particle;

// It starts as an indirect draw command, so that the CPU need never learn the count.
typedef struct {
    uint32_t count, instances, first_index, base_vertex, base_instance;
    uint32_t slots[];
} List;

typedef struct {
    GaStage stage;
    GaObject nozzle;
    int rate, capacity;
    int step;         // the last one simulated
    Launch *launches; // `capacity` of them, used round and round
    List *full;       // every slot
    GLuint launch_buffer, pool, free_list, live_lists[2], vertex_array;
    GaProgram *emit, *advance, *sparks;
} Particles;

extern const GaInvariant particles_invariants[];
