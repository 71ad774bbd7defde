// The observer's state, which observer.c keeps up to date and rendering.c acts on. Internal.
#pragma once

#include "instrument/fast_forward/framebuffer_images.h"
#include "instrument/fast_forward/sampling.h"
#include "instrument/observer.h"

// What any context has done so far, directly or in a display list.
typedef struct {
    // Incremented when a cached FramebufferImages or SamplerCache may have become wrong.
    unsigned framebuffer_generation, program_generation;
    const void *last_watch;
    SlotMask tested_slots; // depth and stencil, if their tests were enabled
    bool has_assembly_program, has_automatic_mipmaps;
    bool has_listed_pop, has_selected_draw_buffer; // other than GL_BACK
    bool has_used_queries, has_empty_query;
} ProcessHistory;

typedef struct {
    Observer observer;
    ProcessHistory *history;

    // While any of these holds, a draw has a result besides its pixels.
    GLenum active_query_targets[32]; // unused elements are 0
    int active_query_count;
    bool has_active_feedback, is_selecting;

    bool is_listed_primitive_open; // in the display list that is being compiled

    FramebufferImages draw_images;
    uintptr_t draw_surface;
    unsigned framebuffer_generation, program_generation;
    SamplerCache samplers;

    bool drops_vertices; // of the current glBegin()
    GLuint empty_query;  // that no sample has passed
    bool is_condition_active;
} ContextWatch;
