// Times the large calls one by one, by waiting for the driver before and after each: clears,
// blits, dispatches, mipmap generation, and the draws of programs that make few draws.
#pragma once

#include "instrument/experiment/program_binding.h"

typedef struct CallTimer CallTimer;

CallTimer *call_timer_attach(const ProgramBinding *binding);
double call_timer_get_total_ms(const CallTimer *timer);
void call_timer_detach(CallTimer *timer);
