// Loads on every pixel: shading, texturing and writing.
#include "load.h"

void setup_fragment(Ga *ga, Load *load) {
    load->programs[0] = ga_program(
        ga, (GaProgramDesc){.fragment = "heavy.frag", .defines = format_style_define(ga, load)});
}

// The amount is in steps of each pixel.
void draw_fragment(Ga *ga, Load *load) {
    ga_use(ga, load->programs[0]);
    ga_uniform_int(ga, "steps", load->amount);
    ga_draw_fullscreen(ga);
}

void setup_texture(Ga *ga, Load *load) {
    const char *defines = ga_format(ga, "%s TAPS=%d", format_style_define(ga, load), load->amount);
    load->programs[0] =
        ga_program(ga, (GaProgramDesc){.fragment = "taps.frag", .defines = defines});
    GaTextureDesc desc = {.width = 1024, .texel = noise};
    if (has_style(load, "trilinear")) {
        desc.filter = GL_LINEAR_MIPMAP_LINEAR;
    } else if (has_style(load, "volume")) {
        desc = (GaTextureDesc){.width = 64,
                               .layers = 64,
                               .target = GL_TEXTURE_3D,
                               .format = GL_RGBA16F,
                               .texel = noise};
    } else if (has_style(load, "shadow")) {
        load->textures[0] = ga_target(ga, (GaTargetDesc){.depth = GL_DEPTH_COMPONENT24})->depth;
        glTextureParameteri(load->textures[0]->id, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTextureParameteri(load->textures[0]->id, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        glTextureParameteri(load->textures[0]->id, GL_TEXTURE_COMPARE_MODE,
                            GL_COMPARE_REF_TO_TEXTURE);
        return;
    }
    load->textures[0] = ga_texture(ga, desc);
}

// The amount is in fetches of each pixel.
void draw_texture(Ga *ga, Load *load) {
    ga_use(ga, load->programs[0]);
    ga_uniform_texture(ga, "image", load->textures[0]);
    ga_draw_fullscreen(ga);
}

void setup_framebuffer(Ga *ga, Load *load) {
    load->programs[0] = ga_program(
        ga, (GaProgramDesc){.fragment = "layer.frag", .defines = format_style_define(ga, load)});
    GaTargetDesc desc = {.color = {has_style(load, "float") ? GL_RGBA32F : GL_RGBA8},
                         .depth = GL_DEPTH24_STENCIL8,
                         .samples = has_style(load, "multisample") ? 4 : 1};
    for (int i = 0; has_style(load, "attachments") && i < 4; i++)
        desc.color[i] = GL_RGBA16F;
    load->targets[0] = ga_target(ga, desc);
}

// The amount is in layers.
void draw_framebuffer(Ga *ga, Load *load) {
    glBindFramebuffer(GL_FRAMEBUFFER, load->targets[0]->framebuffer);
    if (has_style(load, "depth")) {
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LEQUAL);
    } else if (!has_style(load, "attachments")) {
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }
    ga_use(ga, load->programs[0]);
    ga_draw_empty(ga, GL_TRIANGLES, 3, load->amount);
}
