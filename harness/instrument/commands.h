// The generated tables, indexed by GlCommand, and what the generated wrappers call. Internal.
#pragma once

#include "instrument/call.h"
#include "instrument/entry_points.h"

typedef struct {
    uint8_t operation;
    bool is_recordable; // a display list stores it
    bool is_tracked;    // the library itself needs it, even without observers
    uint16_t invoker_index;
} CommandInfo;

// The operations that GL allows between glBegin() and glEnd(). The library tracks those two only
// for observers of these, because their wrappers would slow immediate mode down.
#define PRIMITIVE_OPERATIONS                                                                       \
    (OPERATION_BIT(DRAW) | OPERATION_BIT(VERTEX) | OPERATION_BIT(END_PRIMITIVE) |                  \
     OPERATION_BIT(STATE) | OPERATION_BIT(OTHER))

// Calls `function` with the call's arguments, and stores its result.
typedef void (*CommandInvoker)(GlFunction function, GlCall *call);

extern const CommandInfo command_infos[GL_COMMAND_COUNT];
extern const char command_names[GL_COMMAND_COUNT][GL_COMMAND_NAME_SIZE]; // sorted
extern const GlFunction command_wrappers[GL_COMMAND_COUNT];
extern const CommandInvoker command_invokers[];
extern const uint16_t core_commands[GL_CORE_COMMAND_COUNT]; // in the order of GlFunctions

// The wrappers copy from this. GCC would zero their arguments with `rep stos`, which is slower.
extern const GlCall zeroed_call;

// The driver's function for each command that has been resolved.
extern GlFunction command_targets[GL_COMMAND_COUNT];

static inline void invoke_driver(GlCall *call) {
    command_invokers[command_infos[call->command].invoker_index](command_targets[call->command],
                                                                 call);
}

// Passes a call through the current context's observers to the driver.
void dispatch_call(GlCall *call);

// Adds `delta` to the number of observers, over all contexts, of each of the operations.
void entry_points_count_observers(OperationSet operations, int delta);
