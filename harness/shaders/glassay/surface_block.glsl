#pragma once
// What passes from surface.glsl to surface.frag. `corner` is the barycentric position in the
// triangle, or all ones for no wire.
#define SURFACE Surface { vec3 position; vec3 normal; vec3 color; vec3 corner; }
