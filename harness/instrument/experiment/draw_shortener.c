#include "instrument/experiment/draw_shortener.h"

#include <stdlib.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

struct DrawShortener {
    Observer observer;
    GLuint *indirect_buffer, workload_indirect_buffer;
    GLsizei *counts; // of the multi-draw in progress
    bool is_inside_primitive;
    GLsizei remaining_vertex_count; // until glEnd()
};

// Valid for both arrays and elements, since every field but the counts is 0.
typedef struct {
    GLuint count, instance_count, offsets[3];
} IndirectCommand;

static GLsizei get_primitive_vertex_count(GLenum mode) {
    switch (mode) {
    case GL_POINTS:
        return 1;
    case GL_LINES:
    case GL_LINE_STRIP:
    case GL_LINE_LOOP:
        return 2;
    case GL_LINES_ADJACENCY:
    case GL_LINE_STRIP_ADJACENCY:
    case GL_QUADS:
    case GL_QUAD_STRIP:
        return 4;
    case GL_TRIANGLES_ADJACENCY:
    case GL_TRIANGLE_STRIP_ADJACENCY:
        return 6;
    case GL_PATCHES:
        return gl_get_integer(GL_PATCH_VERTICES);
    default:
        return 3;
    }
}

static GLsizei limit_count(GLsizei count, GLsizei max_count) {
    return count < max_count ? count : max_count;
}

static void shorten_multi_draw(DrawShortener *shortener, DrawArguments *draw,
                               GLsizei vertex_count) {
    if (draw->draw_count <= 0)
        return;
    shortener->counts = memory_allocate((size_t)draw->draw_count, sizeof(GLsizei));
    for (GLsizei i = 0; i < draw->draw_count; i++)
        shortener->counts[i] = limit_count(draw->counts[i], vertex_count);
    draw->counts = shortener->counts;
}

static void bind_short_commands(DrawShortener *shortener, DrawArguments *draw,
                                GLsizei vertex_count) {
    size_t command_count = draw->draw_count > 1 ? (size_t)draw->draw_count : 1;
    IndirectCommand *commands = memory_allocate(command_count, sizeof *commands);
    for (size_t i = 0; i < command_count; i++)
        commands[i] = (IndirectCommand){(GLuint)vertex_count, 1, {0}};
    if (!*shortener->indirect_buffer)
        gl->GenBuffers(1, shortener->indirect_buffer);
    shortener->workload_indirect_buffer = (GLuint)gl_get_integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, *shortener->indirect_buffer);
    gl->BufferData(GL_DRAW_INDIRECT_BUFFER, (GLsizeiptr)(command_count * sizeof *commands),
                   commands, GL_STREAM_DRAW);
    free(commands);
    draw->indirect = NULL;
    draw->stride = sizeof(IndirectCommand);
}

// For a single draw whose counts are in GPU memory.
static void replace_with_direct_draw(GlCall *call, GLsizei vertex_count) {
    const DrawArguments *draw = &call->draw;
    call->command = draw->indexed ? COMMAND_glDrawElements : COMMAND_glDrawArrays;
    call->draw = (DrawArguments){DRAW_DIRECT,      draw->indexed,         draw->mode,
                                 draw->index_type, .count = vertex_count, .instance_count = 1,
                                 .draw_count = 1};
}

static void shorten_draw(DrawShortener *shortener, GlCall *call) {
    DrawArguments *draw = &call->draw;
    GLsizei vertex_count = get_primitive_vertex_count(draw->mode);
    if (draw->source == DRAW_DIRECT) {
        draw->count = limit_count(draw->count, vertex_count);
        draw->instance_count = limit_count(draw->instance_count, 1);
    } else if (draw->source == DRAW_MULTI) {
        shorten_multi_draw(shortener, draw, vertex_count);
    } else if (draw->source == DRAW_FEEDBACK || call->command == COMMAND_glDrawArraysIndirect ||
               call->command == COMMAND_glDrawElementsIndirect) {
        replace_with_direct_draw(call, vertex_count);
    } else if (draw->source == DRAW_INDIRECT) {
        bind_short_commands(shortener, draw, vertex_count);
    } else if (draw->source == DRAW_IMMEDIATE) {
        shortener->is_inside_primitive = true;
        shortener->remaining_vertex_count = vertex_count;
    }
}

static CallAction shorten_call(void *data, GlCall *call) {
    DrawShortener *shortener = data;
    if (call->operation == OPERATION_VERTEX)
        return shortener->is_inside_primitive && shortener->remaining_vertex_count-- <= 0
                   ? CALL_DROP
                   : CALL_FORWARD;
    if (!call->recorded) // a display list outlives the experiment
        shorten_draw(shortener, call);
    return CALL_FORWARD;
}

static void finish_call(void *data, GlCall *call) {
    DrawShortener *shortener = data;
    if (call->recorded || call->operation != OPERATION_DRAW || call->draw.source == DRAW_DIRECT)
        return;
    if (call->draw.source == DRAW_INDIRECT)
        gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, shortener->workload_indirect_buffer);
    free(shortener->counts);
    shortener->counts = NULL;
    shortener->is_inside_primitive = false;
}

DrawShortener *draw_shortener_attach(GLuint *indirect_buffer) {
    DrawShortener *shortener = memory_allocate(1, sizeof *shortener);
    shortener->observer =
        (Observer){OPERATION_BIT(DRAW) | OPERATION_BIT(VERTEX), shorten_call, finish_call,
                   .data = shortener, .observes_recorded_calls = true};
    shortener->indirect_buffer = indirect_buffer;
    instrument_attach_observer(&shortener->observer);
    return shortener;
}

void draw_shortener_detach(DrawShortener *shortener) {
    instrument_detach_observer(&shortener->observer);
    free(shortener);
}
