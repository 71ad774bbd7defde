// For invariants that compute a pixel's expected value on the CPU.
#pragma once

#include <glassay/invariant.h>
#include <glassay/object.h>

// Writes what pixel (x, y) should hold. Returns false where that is implementation-defined.
typedef bool GaPredictor(Ga *ga, int x, int y, const void *data, vec4s *expected);

typedef struct {
    GaPredictor *predict;
    const void *data;
    int step;     // one pixel in each `step` by `step` block is predicted; default 1
    float levels; // how far a channel may differ, in levels of 1/255
    // An edge may be offset by this many pixels. A pixel that differs is then ignored if, within
    // that distance, the predictions span its value or `predict` returns false. Only such pixels
    // cost further predictions, whose coordinates may lie just outside the image.
    int edge;
} GaPrediction;

// Holds when every predicted pixel is as predicted. Predicting none does not count.
void ga_expect_predicted(Ga *ga, const char *metric_name, const GaImage *image,
                         GaPrediction prediction);

// What the camera sees at a pixel's centre, a miss included. Returns false within a quarter of a
// pixel of an outline or a crease, where rasterisation decides.
bool ga_hit_at_pixel(const GaRayScene *scene, const GaCamera *camera, int x, int y, GaHit *hit);

// The same with one ray and no test for edges, for a prediction with an `edge`.
GaHit ga_ray_through(const GaRayScene *scene, const GaCamera *camera, int x, int y);

// Whether any triangle lies between a hit and a light: a position with w = 1, or the direction
// towards it with w = 0.
bool ga_in_shadow(const GaRayScene *scene, GaHit hit, vec4s light);

// The image at `uv`, filtered linearly and clamped to its edge.
vec4s ga_sample(const GaImage *image, vec2s uv);

// Linear light as an opaque pixel of an image: clamped, and encoded as sRGB.
vec4s ga_srgb_pixel(vec3s linear);
