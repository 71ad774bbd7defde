// Observers of GL calls. Each context has one chain, in which the newest observer sees a call
// first, as the workload made it.
//
// An observer makes its own calls through `gl`, restores the state that it changes, and answers
// the workload's queries of any state that it leaves changed between calls. It makes calls that
// may fail inside an error scope. No callback attaches or detaches an observer.
#pragma once

#include "instrument/call.h"
#include "instrument/entry_points.h"
#include "instrument/pass.h"

typedef enum { CALL_FORWARD, CALL_DROP } CallAction;

// Each callback may be NULL.
typedef struct {
    OperationSet operations;
    // May change the arguments. A dropped call reaches no older observer, nor this one's `after`.
    CallAction (*before)(void *data, GlCall *call);
    // Sees the arguments as the chain left them. Also runs if an older observer dropped the call.
    void (*after)(void *data, GlCall *call);
    void (*on_pass)(void *data, const PassEvent *event);
    void *data;
    bool isolates_errors; // every callback runs in an error scope
    // Also sees calls with GlCall.recorded set, during which it must make no GL call. Others see
    // a display list only when it is called, so they miss GL_COMPILE_AND_EXECUTE's execution.
    bool observes_recorded_calls;
} Observer;

// To and from the current context. `observer` stays valid and unchanged while it is attached.
void instrument_attach_observer(const Observer *observer);
void instrument_detach_observer(const Observer *observer);

// Gives every context, present and future, an observer of its own. The two functions make no GL
// call, since that context need not be current.
typedef struct {
    Observer *(*create)(void *data);
    void (*destroy)(Observer *observer);
    void *data;
} ObserverFactory;

// No other thread may be inside a GL call. `factory` stays valid until it is removed.
void instrument_add_factory(const ObserverFactory *factory);
void instrument_remove_factory(const ObserverFactory *factory);

// An error scope keeps the library's GL errors apart from the workload's. It sets the workload's
// pending error aside for its next glGetError(), and silences debug output. Scopes nest.
void instrument_begin_error_scope(void);

// Clears and returns the first error raised in the scope, or GL_NO_ERROR.
GLenum instrument_end_error_scope(void);

// Returns the workload's first error since the previous poll, even if the workload has read it.
// The workload's glGetError() is unaffected. Call it outside any error scope.
GLenum instrument_poll_error(void);
