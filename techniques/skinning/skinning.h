// What the skinning's drawing and its invariants share.
#pragma once

#include <glassay/glassay.h>

enum { BONES = 9, KEYS = 4, INFLUENCES = 4 };

typedef struct {
    int parent;       // an earlier bone, or -1
    vec3s joint;      // where it turns, in the bind pose
    vec3s keys[KEYS]; // yaw, pitch and roll in degrees, a second apart; the first is the bind pose
} Bone;

typedef struct {
    float bones[INFLUENCES], weights[INFLUENCES];
} Skin;

typedef struct {
    GaStage stage;
    GaObject pot, figure;
    Skin *skins; // one for each of the figure's vertices
    mat4s palette[BONES];
    GaProgram *program;
} Skinning;

extern const Bone skeleton[BONES];

void skinning_submit(Ga *ga);

extern const GaInvariant skinning_invariants[];
