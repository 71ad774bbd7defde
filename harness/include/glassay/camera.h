// Cameras, and conversion between world and window space.
// Pixel (0, 0) is at the bottom left, as in GL.
#pragma once

#include <glassay/maths.h>
#include <glassay/technique.h>

typedef struct {
    vec3s eye, target;
    vec3s up;           // default +y
    float fov;          // vertical, in degrees; default 45
    float ortho_height; // if set, an orthographic view of this many world units
    float near, far;    // defaults 0.1 and 100
    int width, height;  // default: the case's
} GaCameraDesc;

typedef struct {
    mat4s view, projection;
    vec3s eye;
    int width, height;
} GaCamera;

typedef struct {
    vec3s origin, direction;
} GaRay;

GaCamera ga_camera(Ga *ga, GaCameraDesc desc);

// Sets those of the uniforms `view`, `projection` and `eye` that the current program has.
void ga_uniform_camera(Ga *ga, const GaCamera *camera);

// Window coordinates of a point: x and y in pixels, and depth in [0, 1].
vec3s ga_project(const GaCamera *camera, vec3s point);

// The ray from the near plane through window position (x, y), with a direction of unit length.
// A pixel's centre is at + 0.5.
GaRay ga_camera_ray(const GaCamera *camera, float x, float y);
