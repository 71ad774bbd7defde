#include "preload/partial_swap.h"

#include "instrument/capabilities.h"
#include "preload/frames.h"

static void observe_blit(void *data, GlCall *call) {
    (void)data;
    if (call->blit.named || gl_get_capabilities()->is_es ||
        gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) || gl_get_integer(GL_READ_FRAMEBUFFER_BINDING))
        return;
    if (gl_get_integer(GL_READ_BUFFER) == GL_BACK && gl_get_integer(GL_DRAW_BUFFER) == GL_FRONT)
        frames_request_end((CaptureSource){.kind = CAPTURE_SHOWN_BUFFER});
}

// It has no state, so all contexts share it.
static Observer *get_observer(void *data) {
    (void)data;
    static Observer observer = {OPERATION_BIT(BLIT), .after = observe_blit};
    return &observer;
}

static void keep_observer(Observer *observer) {
    (void)observer;
}

void partial_swap_watch_blits(void) {
    static const ObserverFactory factory = {get_observer, keep_observer, NULL};
    instrument_add_factory(&factory);
}
