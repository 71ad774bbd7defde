// For a fragment shader from WebGL 2, which links with no other version.
#version 300 es
#include "glassay/fullscreen.vert"
