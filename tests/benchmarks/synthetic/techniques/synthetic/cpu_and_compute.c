// Loads beside the graphics pipeline: calls, transfers and compute shaders.
#include <math.h>
#include <string.h>

#include "load.h"

enum { SIDE = 256, CHUNK = SIDE * SIDE * 4, CHUNKS = 8, GROUPS = 64, GROUP_SIZE = 64 };

void setup_cpu(Ga *ga, Load *load) {
    for (int i = 0; i < 2; i++) {
        load->programs[i] = ga_program(ga, (GaProgramDesc){.vertex = "tiny.vert",
                                                           .fragment = "tiny.frag",
                                                           .defines = i ? "GAIN=0.5" : "GAIN=0.7"});
        load->textures[i] = ga_texture(ga, (GaTextureDesc){.width = 8 << i, .texel = noise});
    }
}

void draw_cpu(Ga *ga, Load *load) {
    bool programs = has_style(load, "programs"), bindings = has_style(load, "bindings");
    int draws = has_style(load, "logic") ? 1 : load->amount;
    float offset = 0;
    for (int i = 0; draws == 1 && i < load->amount * 100; i++)
        offset = sinf(offset + (float)i);
    for (int i = 0; i < draws; i++) {
        if (i == 0 || programs)
            ga_use(ga, load->programs[i & 1]);
        if (i == 0 || programs || bindings)
            ga_uniform_texture(ga, "image", load->textures[i & 1]);
        ga_uniform_vec2(
            ga, "corner",
            (vec2s){{(float)(i % 97) / 50 - 1, (float)(i % 89) / 46 - 1 + offset / 99}});
        ga_draw_empty(ga, GL_TRIANGLES, 3, 1);
    }
}

void setup_transfer(Ga *ga, Load *load) {
    load->memory = memset(ga_alloc(ga, CHUNKS, CHUNK), 7, (size_t)CHUNKS * CHUNK);
    load->buffers[0] =
        ga_buffer(ga, GL_COPY_WRITE_BUFFER, (size_t)CHUNKS * CHUNK, NULL, GL_STREAM_DRAW);
    load->textures[0] = ga_texture(ga, (GaTextureDesc){.width = SIDE, .texel = noise});
}

// The amount is in chunks.
void draw_transfer(Ga *ga, Load *load) {
    (void)ga;
    for (int i = 0; i < load->amount; i++) {
        GLintptr offset = (GLintptr)(i % CHUNKS) * CHUNK;
        char *chunk = (char *)load->memory + offset;
        if (has_style(load, "buffer")) {
            glBindBuffer(GL_COPY_WRITE_BUFFER, load->buffers[0]);
            glBufferSubData(GL_COPY_WRITE_BUFFER, offset, CHUNK, chunk);
        } else if (has_style(load, "texture")) {
            glTextureSubImage2D(load->textures[0]->id, 0, 0, 0, SIDE, SIDE, GL_BGRA,
                                GL_UNSIGNED_BYTE, chunk);
        } else if (has_style(load, "readback")) {
            glGetTextureImage(load->textures[0]->id, 0, GL_RGBA, GL_UNSIGNED_BYTE, CHUNK, chunk);
        } else {
            memcpy(glMapNamedBufferRange(load->buffers[0], offset, CHUNK,
                                         GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT),
                   chunk, CHUNK);
            glUnmapNamedBuffer(load->buffers[0]);
        }
    }
}

void setup_compute(Ga *ga, Load *load) {
    const GLuint command[] = {GROUPS * (GLuint)get_area_factor(ga), 1, 1};
    size_t size = (size_t)command[0] * GROUP_SIZE * 2 * sizeof(vec4s);
    load->programs[0] = ga_program(
        ga, (GaProgramDesc){.compute = "work.comp", .defines = format_style_define(ga, load)});
    load->buffers[0] =
        ga_buffer(ga, GL_SHADER_STORAGE_BUFFER, size, ga_alloc(ga, 1, size), GL_DYNAMIC_COPY);
    load->buffers[1] =
        ga_buffer(ga, GL_DISPATCH_INDIRECT_BUFFER, sizeof command, command, GL_STATIC_DRAW);
}

// The amount is in steps of each invocation.
void draw_compute(Ga *ga, Load *load) {
    ga_use(ga, load->programs[0]);
    ga_uniform_int(ga, "steps", load->amount);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, load->buffers[0]);
    if (has_style(load, "indirect"))
        glDispatchComputeIndirect(0);
    else
        glDispatchCompute(GROUPS * (GLuint)get_area_factor(ga), 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
