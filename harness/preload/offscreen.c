#include "preload/offscreen.h"

#include <stdlib.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/texture_binding.h"
#include "preload/frames.h"

#define DRAWING_OPERATIONS (OPERATION_BIT(DRAW) | OPERATION_BIT(CLEAR) | OPERATION_BIT(BLIT))

typedef struct {
    Observer observer;
    bool has_drawn_to_binding; // since the draw framebuffer was bound
    bool has_drawn;
    GLuint drawn_framebuffer;
} FinishObserver;

static GLuint get_draw_framebuffer(void) {
    return (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
}

// An application may unbind its framebuffer before glFinish(), so the last one drawn counts.
static CallAction track_drawn_framebuffer(void *data, GlCall *call) {
    FinishObserver *tracker = data;
    bool is_clear = call->operation == OPERATION_CLEAR;
    if (is_clear && call->clear.object_type != OBJECT_FRAMEBUFFER)
        return CALL_FORWARD;
    if (DRAWING_OPERATIONS >> call->operation & 1) {
        bool is_named =
            is_clear ? call->clear.named : call->operation == OPERATION_BLIT && call->blit.named;
        if (is_named)
            tracker->drawn_framebuffer = is_clear ? call->clear.name : call->blit.draw_framebuffer;
        tracker->has_drawn_to_binding = !is_named;
        tracker->has_drawn = true;
        return CALL_FORWARD;
    }
    if (tracker->has_drawn_to_binding)
        tracker->drawn_framebuffer = get_draw_framebuffer();
    tracker->has_drawn_to_binding = false;
    if (call->operation == OPERATION_FINISH) {
        GLuint name = tracker->drawn_framebuffer;
        if (!tracker->has_drawn || (name && !gl->IsFramebuffer(name)))
            name = get_draw_framebuffer();
        frames_request_end((CaptureSource){.kind = CAPTURE_DRAW_BUFFER, .name = name});
    }
    return CALL_FORWARD;
}

// A buffer holds no image, so reading one ends no frame.
static CallAction observe_readback(void *data, GlCall *call) {
    (void)data;
    const TransferArguments *transfer = &call->transfer;
    if (transfer->object_type == OBJECT_BUFFER)
        return CALL_FORWARD;
    instrument_begin_error_scope();
    if (transfer->object_type == OBJECT_TEXTURE)
        frames_request_end((CaptureSource){CAPTURE_TEXTURE, texture_binding_get_name(transfer),
                                           transfer->target, .level = transfer->level});
    else
        frames_request_end((CaptureSource){
            .kind = CAPTURE_READ_BUFFER,
            .name = gl_has_version(10, 30) ? (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING)
                                           : get_draw_framebuffer()});
    instrument_end_error_scope();
    return CALL_FORWARD;
}

static Observer *create_finish_observer(void *data) {
    (void)data;
    FinishObserver *tracker = memory_allocate(1, sizeof *tracker);
    tracker->observer =
        (Observer){DRAWING_OPERATIONS | OPERATION_BIT(BIND_FRAMEBUFFER) | OPERATION_BIT(FINISH),
                   track_drawn_framebuffer, .data = tracker};
    return &tracker->observer;
}

static Observer *create_readback_observer(void *data) {
    (void)data;
    Observer *observer = memory_allocate(1, sizeof *observer);
    *observer = (Observer){OPERATION_BIT(READBACK), .before = observe_readback};
    return observer;
}

static void destroy_observer(Observer *observer) {
    free(observer);
}

void offscreen_watch_frame_ends(PreloadFrameEnd frame_end) {
    static ObserverFactory factory = {.destroy = destroy_observer};
    factory.create =
        frame_end == PRELOAD_FRAME_END_FINISH ? create_finish_observer : create_readback_observer;
    instrument_add_factory(&factory);
}
