// What the drawing and the invariants of hdr share.
#pragma once

#include <glassay/glassay.h>

enum { LAMPS = 3, OBJECTS = LAMPS + 4, SHRINK = 4 };

// In the order of the parameter `format`.
typedef enum { RGBA16F, R11G11B10F, RGB9E5, RGBA32F } Format;

typedef struct {
    GaCamera camera;
    GaObject objects[OBJECTS]; // the lamps come first
    vec3s lamp_positions[LAMPS], lamp_colors[LAMPS];
    GaTarget *scene, *meter, *glow[2];
    GaTexture *radiance; // what the later passes read: the scene's texture, or its RGB9E5 copy
    GLuint transfer;
    GaProgram *surface, *measure, *bright, *blur, *tone_map;
} Hdr;

extern const GaInvariant hdr_invariants[];
