// What the drawing and the invariants of lighting share.
#pragma once

#include <glassay/glassay.h>

enum { OBJECTS = 6, MAX_LIGHTS = 256 };

typedef enum { DIRECTIONAL, POINT, SPOT } LightType;

// As std140 lays out the shader's struct.
typedef struct {
    vec3s strength;
    int32_t type;
    vec3s position;
    float range;
    vec3s direction; // in which the light travels
    float spot_power;
} Light;

typedef struct {
    vec3s reflectance; // head on
    float shininess;   // the exponent m
} Material;

typedef struct {
    GaCamera camera;
    GaObject objects[OBJECTS];
    Material materials[OBJECTS];
    Light lights[MAX_LIGHTS];
    int light_count;
    vec3s ambient;
    GLuint light_buffer;
    GaProgram *program;
} Lighting;

extern const GaInvariant lighting_invariants[];
