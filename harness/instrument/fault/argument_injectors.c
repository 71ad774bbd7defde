// Faults in the arguments of a call.
#include "instrument/capabilities.h"
#include "instrument/fault/injectors.h"
#include "instrument/work.h"

static bool is_direct_draw(const GlCall *call) {
    return call->operation == OPERATION_DRAW && call->draw.source == DRAW_DIRECT;
}

static bool remove_vertices(DrawArguments *draw, GLsizei vertex_count) {
    if (vertex_count < 1 || vertex_count > draw->count)
        return false;
    draw->count -= vertex_count;
    return true;
}

static GLint count_last_primitive_vertices(GLenum mode) {
    switch (mode) {
    case GL_TRIANGLES:
        return 3;
    case GL_LINES:
        return 2;
    case GL_PATCHES:
        return gl_get_integer(GL_PATCH_VERTICES);
    default:
        return 1; // a strip
    }
}

bool inject_dropped_primitive(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)context;
    DrawArguments *draw = &call->draw;
    return is_direct_draw(call) && draw->mode != GL_POINTS && // an unused operand equals GL_POINTS
           (draw->mode == fault->operands[0] || draw->mode == fault->operands[1]) &&
           remove_vertices(draw, count_last_primitive_vertices(draw->mode));
}

bool inject_dropped_instance(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault, (void)context;
    if (call->operation != OPERATION_DRAW || call->draw.instance_count <= 1)
        return false;
    call->draw.instance_count--;
    return true;
}

// A negative base vertex stays, since indices might exceed the buffer without it.
bool inject_zero_vertex_offset(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault, (void)context;
    if (!is_direct_draw(call))
        return false;
    GLint *offset = call->draw.indexed ? &call->draw.base_vertex : &call->draw.first;
    if (*offset <= 0)
        return false;
    *offset = 0;
    return true;
}

bool inject_dropped_work_groups(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault, (void)context;
    if (call->operation != OPERATION_DISPATCH || call->dispatch.group_counts[0] == 0)
        return false;
    call->dispatch.group_counts[0]--;
    return true;
}

bool inject_truncated_feedback(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    return context->is_capturing && is_direct_draw(call) &&
           remove_vertices(&call->draw, call->draw.count / 2);
}

bool inject_lost_update(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)context;
    TransferArguments *transfer = &call->transfer;
    if (!work_is_partial_update(call))
        return false;
    bool is_buffer = transfer->object_type == OBJECT_BUFFER;
    if (is_buffer != (fault->operands[0] == GL_BUFFER) ||
        (is_buffer ? transfer->size : transfer->height) < 1)
        return false;
    transfer->size = 0;
    transfer->height = 0;
    return true;
}

bool inject_nearest_blit(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault, (void)context;
    if (call->operation != OPERATION_BLIT || call->blit.filter != GL_LINEAR)
        return false;
    call->blit.filter = GL_NEAREST;
    return true;
}
