// Buffers that shaders read and write: attributes, compute dispatches and captured vertices.
#pragma once

#include <glassay/mesh.h>
#include <glassay/program.h>

// A buffer object, left bound to `target`. `data` may be NULL.
GLuint ga_buffer(Ga *ga, GLenum target, size_t size, const void *data, GLenum usage);

typedef struct {
    int location;
    int floats; // 1 to 4
    size_t stride, offset;
    int divisor; // 0: one value per vertex; n: one value per n instances
} GaAttribute;

// Feeds an attribute of the bound vertex array from the buffer bound to GL_ARRAY_BUFFER.
void ga_attribute(GaAttribute attribute);

// A new vertex array, left bound.
GLuint ga_vertex_array(Ga *ga);

// Binds level 0 of a texture to an image unit, in its own format.
void ga_bind_image(int unit, const GaTexture *texture, GLenum access);

// Runs the current compute program over a grid of x by y groups, and puts a barrier after it, so
// that whatever comes next sees its writes.
void ga_dispatch(int x, int y);

// How many groups of `size` cover `count`.
static inline int ga_groups(int count, int size) {
    return (count + size - 1) / size;
}

// For invariants: the first `size` bytes of a buffer. Injected faults do not affect the read.
void *ga_read_buffer(Ga *ga, GLuint buffer, size_t size);

// What a program on "glassay/surface.glsl" names as its `feedback`, for ga_capture_mesh().
#define GA_SURFACE_FEEDBACK "Surface.position Surface.normal"

// For invariants: the triangles that leave the last vertex stage while `submit` runs, in order and
// with three vertices each. The program's feedback is two vec3: position and normal. It is current
// when `submit` starts, and GL lets nothing call ga_use() until the capture ends.
GaMesh *ga_capture_mesh(Ga *ga, GaProgram *program, void (*submit)(Ga *ga));
