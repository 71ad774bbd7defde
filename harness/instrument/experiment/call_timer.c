#include "instrument/experiment/call_timer.h"

#include <stdlib.h>

#include "base/clock.h"
#include "instrument/memory.h"
#include "instrument/work.h"

enum {
    MAX_TIMED_CALLS = 200, // in a frame
    MAX_LARGE_DRAWS = 16,  // of one program in a frame; with more, each is assumed to be small
};

struct CallTimer {
    Observer observer;
    const ProgramBinding *binding;
    int timed_call_count;
    bool is_running;
    double start_ms, total_ms;
};

static CallAction start_timer(void *data, GlCall *call) {
    CallTimer *timer = data;
    bool is_large =
        call->operation != OPERATION_DRAW || timer->binding->program->draw_count <= MAX_LARGE_DRAWS;
    timer->is_running = is_large && timer->timed_call_count++ < MAX_TIMED_CALLS;
    if (timer->is_running) {
        gl->Finish();
        timer->start_ms = clock_ms();
    }
    return CALL_FORWARD;
}

static void stop_timer(void *data, GlCall *call) {
    (void)call;
    CallTimer *timer = data;
    if (!timer->is_running)
        return;
    gl->Finish();
    timer->total_ms += clock_ms() - timer->start_ms;
}

CallTimer *call_timer_attach(const ProgramBinding *binding) {
    CallTimer *timer = memory_allocate(1, sizeof *timer);
    timer->observer = (Observer){RENDERING_OPERATIONS, start_timer, stop_timer, .data = timer};
    timer->binding = binding;
    instrument_attach_observer(&timer->observer);
    return timer;
}

double call_timer_get_total_ms(const CallTimer *timer) {
    return timer->total_ms;
}

void call_timer_detach(CallTimer *timer) {
    instrument_detach_observer(&timer->observer);
    free(timer);
}
