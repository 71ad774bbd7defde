// The time that the driver spends compiling and linking shaders.
#pragma once

#include "instrument/observer.h"

typedef struct {
    Observer observer;
    double call_start_ms, total_ms;
} CompileTimer;

// In the current context. `timer` stays valid until it is detached, which returns the total in ms.
void compile_timer_attach(CompileTimer *timer);
double compile_timer_detach(CompileTimer *timer);
