// The library's record of each GL context. Whoever manages the real contexts keeps it in step.
#pragma once

typedef struct InstrumentContext InstrumentContext;

// `shared` is a context whose objects the new one shares, or NULL. Makes no GL call.
InstrumentContext *instrument_create_context(InstrumentContext *shared);

// The context must not be current on another thread. Makes no GL call.
void instrument_destroy_context(InstrumentContext *context);

// For the calling thread. With NULL, calls go to the driver unobserved.
void instrument_set_current_context(InstrumentContext *context);
