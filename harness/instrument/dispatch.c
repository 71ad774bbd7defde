// The path of a call from its wrapper, through the observer chain, to the driver.
#include "instrument/commands.h"
#include "instrument/context_state.h"

static inline bool is_observed_by(const Observer *observer, const GlCall *call) {
    return (observer->operations >> call->operation & 1) &&
           (!call->recorded || observer->observes_recorded_calls);
}

// Returns the index of the oldest observer that forwarded the call.
static inline int run_before_callbacks(const InstrumentContext *context, GlCall *call) {
    for (int i = context->observer_count - 1; i >= 0; i--) {
        const Observer *observer = &context->chain[i].observer;
        if (!observer->before || !is_observed_by(observer, call))
            continue;
        bool isolated = observer->isolates_errors && !call->recorded;
        if (isolated)
            instrument_begin_error_scope();
        call->dropped = observer->before(observer->data, call) == CALL_DROP;
        if (isolated)
            instrument_end_error_scope();
        if (call->dropped)
            return i + 1;
    }
    return 0;
}

static inline void run_after_callbacks(const InstrumentContext *context, GlCall *call,
                                       int first_index) {
    for (int i = first_index; i < context->observer_count; i++) {
        const Observer *observer = &context->chain[i].observer;
        if (!observer->after || !is_observed_by(observer, call))
            continue;
        bool isolated = observer->isolates_errors && !call->recorded;
        if (isolated)
            instrument_begin_error_scope();
        observer->after(observer->data, call);
        if (isolated)
            instrument_end_error_scope();
    }
}

static inline void run_chain(const InstrumentContext *context, GlCall *call) {
    int end_index = run_before_callbacks(context, call);
    if (!call->dropped)
        invoke_driver(call);
    run_after_callbacks(context, call, end_index);
}

// If not, another context's observer may detach at any time, and glEnd() then has no wrapper.
static bool observes_primitives(const InstrumentContext *context) {
    OperationSet operations = 0;
    for (int i = 0; i < context->observer_count; i++)
        operations |= context->chain[i].observer.operations;
    return operations & PRIMITIVE_OPERATIONS;
}

// GL allows no state change or query before glEnd(), so the `after` callbacks wait for it.
static void begin_primitive(InstrumentContext *context, GlCall *call) {
    context->primitive_end_index = run_before_callbacks(context, call);
    if (!call->dropped)
        invoke_driver(call);
    context->primitive = *call;
    context->inside_primitive = observes_primitives(context);
}

static void dispatch_inside_primitive(InstrumentContext *context, GlCall *call) {
    bool is_end = call->operation == OPERATION_END_PRIMITIVE;
    call->recorded = true;
    if (!context->primitive.dropped ||
        !(is_end || call->operation == OPERATION_VERTEX || call->operation == OPERATION_DRAW))
        run_chain(context, call);
    if (is_end) {
        context->inside_primitive = false;
        run_after_callbacks(context, &context->primitive, context->primitive_end_index);
    }
}

// The library's own state follows the arguments that the workload passed, even if an observer
// makes the call in its place.
static void dispatch_tracked_call(InstrumentContext *context, GlCall *call) {
    GlCall original = *call;
    int end_index = run_before_callbacks(context, call);
    program_sources_prepare_call(context->share_group, &original);
    if (!call->dropped)
        invoke_driver(call);
    original.result = call->result;
    program_sources_finish_call(context->share_group, &original);
    if (call->operation == OPERATION_GET_ERROR)
        error_scope_deliver_error(context, call);
    if (call->operation == OPERATION_DISPLAY_LIST)
        context->compiling_list = gl_get_integer(GL_LIST_INDEX) != 0;
    run_after_callbacks(context, call, end_index);
}

void dispatch_call(GlCall *call) {
    InstrumentContext *context = current_context;
    const CommandInfo *info = &command_infos[call->command];
    call->operation = info->operation;
    call->dropped = false;
    call->result.integer = 0;
    if (!context) {
        invoke_driver(call);
        return;
    }
    call->recorded = context->compiling_list && info->is_recordable;
    if (context->inside_primitive)
        dispatch_inside_primitive(context, call);
    else if (!info->is_tracked || call->recorded)
        run_chain(context, call);
    else if (call->operation == OPERATION_DRAW)
        begin_primitive(context, call);
    else
        dispatch_tracked_call(context, call);
}

void instrument_notify_pass(PassEvent event) {
    const InstrumentContext *context = current_context;
    for (int i = context ? context->observer_count - 1 : -1; i >= 0; i--) {
        const Observer *observer = &context->chain[i].observer;
        if (!observer->on_pass)
            continue;
        if (observer->isolates_errors)
            instrument_begin_error_scope();
        observer->on_pass(observer->data, &event);
        if (observer->isolates_errors)
            instrument_end_error_scope();
    }
}
