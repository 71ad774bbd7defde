// The state of a context and of its share group. Internal.
#pragma once

#include <pthread.h>

#include "instrument/capabilities.h"
#include "instrument/context.h"
#include "instrument/observer.h"
#include "instrument/program_sources.h"

enum { MAX_OBSERVERS = 16, MAX_ERROR_SCOPE_DEPTH = 8 };

typedef struct {
    GLuint name;
    ProgramSources sources;
} SourceRecord;

typedef struct {
    pthread_mutex_t mutex;
    int context_count;
    // Sorted by name. Programs and shaders share one namespace.
    SourceRecord *records;
    size_t record_count;
} ShareGroup;

typedef struct {
    Observer observer; // a copy, which saves an indirection in each call
    const Observer *identity;
    const ObserverFactory *factory; // NULL unless a factory owns the observer
} ChainEntry;

struct InstrumentContext {
    ChainEntry chain[MAX_OBSERVERS]; // the oldest first
    int observer_count;
    bool compiling_list, inside_primitive;
    GlCall primitive;        // the glBegin() that is open
    int primitive_end_index; // in `chain`, of the oldest observer that forwarded it

    // Pending errors: the workload's, then those of each enclosing scope.
    GLenum saved_errors[MAX_ERROR_SCOPE_DEPTH];
    GLenum unpolled_error; // the workload's first since instrument_poll_error()
    int error_scope_depth;
    bool debug_output_suspended;

    Capabilities capabilities; // `version` is 0 until they are queried
    ShareGroup *share_group;
    InstrumentContext *next;
};

// The initial-exec model avoids a call to __tls_get_addr() in every wrapper of a shared object.
extern _Thread_local InstrumentContext *current_context __attribute__((tls_model("initial-exec")));

// Replaces the result of the workload's glGetError() with the error that was set aside, if any.
void error_scope_deliver_error(InstrumentContext *context, GlCall *call);

// Update the share group's records around the driver's part of a tracked call.
void program_sources_prepare_call(ShareGroup *group, const GlCall *call);
void program_sources_finish_call(ShareGroup *group, const GlCall *call);
