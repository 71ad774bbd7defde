// What the render queue and its invariants share.
#pragma once

#include <glassay/glassay.h>

enum { SHADERS = 3, TEXTURES = 6, TEXTURE_SIDE = 8, MAX_LAMPS = 3 };

#define TO_SUN ga_vec3(0.48f, 0.8f, 0.36f)

typedef enum { MATTE, GLOSSY, RIM } Shader;

// One draw call. Pass 0 lays down depth and daylight, and each later pass adds one lamp.
typedef struct {
    int object, pass, shader, texture;
    uint64_t key;
} Item;

typedef struct {
    vec3s position, color;
} Lamp;

typedef struct {
    GaStage stage;
    int object_count, item_count;
    GaObject *objects;
    Item *materials; // each object's item of pass 0
    Item *queue;
    Lamp lamps[MAX_LAMPS];
    vec3s daylight;
    GaProgram *programs[SHADERS];
    GaImage *texels[TEXTURES];
    GaTexture *textures[TEXTURES];
    int changes; // of program, texture and pass, in the last frame
} StateSorting;

extern const GaInvariant state_sorting_invariants[];
