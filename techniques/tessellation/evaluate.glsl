#pragma once
// What every evaluation shader here begins with.
#include "glassay/surface.glsl"

#if POINTS == 3
layout(triangles, SPACING, ccw) in;
#else
layout(quads, SPACING, ccw) in;
#endif

in Point { vec3 position; vec3 normal; } point[];

uniform vec3 color;
