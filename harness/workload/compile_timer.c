#include "workload/compile_timer.h"

#include "base/clock.h"

static CallAction start_call(void *data, GlCall *call) {
    (void)call;
    ((CompileTimer *)data)->call_start_ms = clock_ms();
    return CALL_FORWARD;
}

static void end_call(void *data, GlCall *call) {
    (void)call;
    CompileTimer *timer = data;
    timer->total_ms += clock_ms() - timer->call_start_ms;
}

void compile_timer_attach(CompileTimer *timer) {
    *timer = (CompileTimer){.observer = {OPERATION_BIT(COMPILE) | OPERATION_BIT(LINK), start_call,
                                         end_call, .data = timer}};
    instrument_attach_observer(&timer->observer);
}

double compile_timer_detach(CompileTimer *timer) {
    instrument_detach_observer(&timer->observer);
    return timer->total_ms;
}
