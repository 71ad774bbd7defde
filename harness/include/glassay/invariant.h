// What invariants read, and how they report. Reading changes no GL state, and injected faults do
// not affect it.
#pragma once

#include <glassay/mesh.h>
#include <glassay/target.h>

// RGBA floats, bottom row first.
typedef struct {
    int width, height;
    vec4s *pixels;
} GaImage;

// One flag per pixel, bottom row first.
typedef struct {
    int width, height;
    bool *at;
} GaMask;

// The same technique and case, set up and drawn with some settings changed: "method=texture",
// or "lights=4 width=64". Equal settings give the same instance, which may be `ga` itself.
// Read it with ga_picture(), ga_state() and the rest. If the driver lacks what it needs, only the
// calling invariant is skipped.
Ga *ga_variant(Ga *ga, const char *format, ...) GA_PRINTF(2);

const GaImage *ga_picture(Ga *ga);

// A colour attachment, resolved if it is multisampled.
GaImage *ga_read(Ga *ga, const GaTarget *target, int attachment);

// Depth in x and stencil in y, of any one sample.
GaImage *ga_read_depth(Ga *ga, const GaTarget *target);

// Draws the frame once more inside a query, such as GL_SAMPLES_PASSED or GL_PRIMITIVES_GENERATED,
// and returns its count. With a `pass` name, only passes of that name are counted.
double ga_count(Ga *ga, GLenum query, const char *pass);

GaImage *ga_image(Ga *ga, int width, int height);
GaMask *ga_mask(Ga *ga, int width, int height);

// Coordinates are clamped to the image.
vec4s ga_pixel(const GaImage *image, int x, int y);

// The largest difference in any channel, in levels of 1/255.
float ga_levels_apart(vec4s a, vec4s b);

// The pixels whose whole neighbourhood of `radius` is in the mask.
GaMask *ga_mask_shrink(Ga *ga, const GaMask *mask, int radius);

// The pixels that differ by at most `levels` from all eight neighbours: those away from edges,
// where the result is implementation-defined.
GaMask *ga_mask_smooth(Ga *ga, const GaImage *image, float levels);

// Holds when value <= limit, or value >= limit; a NaN never does. `metric_name` names the metric:
// "pixels lit by the GPU but not the CPU".
void ga_expect_at_most(Ga *ga, const char *metric_name, double value, double limit);
void ga_expect_at_least(Ga *ga, const char *metric_name, double value, double limit);

// Holds when |value - expected| <= tolerance.
void ga_expect_near(Ga *ga, const char *metric_name, double value, double expected,
                    double tolerance);

typedef struct {
    float levels;        // how far a channel may differ, in levels of 1/255
    const GaMask *where; // default: everywhere
    // An edge may be offset by one pixel: a pixel also passes if it lies within the range of the
    // other image's 3 by 3 neighbourhood.
    bool loose_edges;
    int outliers; // how many pixels may still fail
} GaTolerance;

// Holds when the images agree. Comparing no pixel at all does not count as agreeing.
void ga_expect_same(Ga *ga, const char *metric_name, const GaImage *a, const GaImage *b,
                    GaTolerance tolerance);

// Holds when the mesh has no crack, T-junction or flipped triangle: each edge also occurs reversed.
// Edges at `border` or more from the origin in x or z are exempt; INFINITY requires a closed mesh.
void ga_expect_watertight(Ga *ga, const GaMesh *mesh, float border);

// Holds when the meshes have the same triangles in the same order, with corners within 0.0001.
// A triangle may start at any of its corners, as it may in a capture.
void ga_expect_same_triangles(Ga *ga, const GaMesh *mesh, const GaMesh *expected);
