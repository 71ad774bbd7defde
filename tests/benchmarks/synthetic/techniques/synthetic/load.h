// A load for each pipeline stage, in several styles. Each costs in proportion to its amount.
#pragma once

#include <glassay/glassay.h>

typedef struct {
    int amount;
    const char *style;
    GaProgram *programs[2];
    GaTexture *textures[2];
    GaTarget *targets[2];
    GLuint vertex_array, buffers[2];
    void *memory;
} Load;

bool has_style(const Load *load, const char *style);

// For shaders that choose their style with #ifdef.
const char *format_style_define(Ga *ga, const Load *load);

// Wider images get more geometry, so that a GPU has enough of it to fill its cores.
int get_area_factor(Ga *ga);

GaTexelFunction noise;

void setup_cpu(Ga *ga, Load *load), draw_cpu(Ga *ga, Load *load);
void setup_transfer(Ga *ga, Load *load), draw_transfer(Ga *ga, Load *load);
void setup_compute(Ga *ga, Load *load), draw_compute(Ga *ga, Load *load);
void setup_vertex(Ga *ga, Load *load), draw_vertex(Ga *ga, Load *load);
void setup_setup(Ga *ga, Load *load), draw_setup(Ga *ga, Load *load);
void setup_fragment(Ga *ga, Load *load), draw_fragment(Ga *ga, Load *load);
void setup_texture(Ga *ga, Load *load), draw_texture(Ga *ga, Load *load);
void setup_framebuffer(Ga *ga, Load *load), draw_framebuffer(Ga *ga, Load *load);
