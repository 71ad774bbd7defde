#include "instrument/experiment/held_queries.h"

#include <stdlib.h>

#include "instrument/commands.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

struct HeldQueries {
    Observer observer;
    // GL allows one active occlusion query. `query.name` is 0 while none is held.
    GlCall begin_call;
};

static bool is_occlusion_target(GLenum target) {
    return target == GL_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED ||
           target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

static CallAction begin_query(HeldQueries *queries, GlCall *call) {
    if (!is_occlusion_target(call->query.target) || call->query.index != 0)
        return CALL_FORWARD;
    if (queries->begin_call.query.name) {
        call->query.name = 0; // raises GL_INVALID_OPERATION, as a second active query would
        return CALL_FORWARD;
    }
    if (!gl->IsQuery(call->query.name)) // it has no result yet
        return CALL_FORWARD;
    queries->begin_call = *call;
    return CALL_DROP;
}

static CallAction hold_query(void *data, GlCall *call) {
    HeldQueries *queries = data;
    QueryArguments *held = &queries->begin_call.query;
    if (call->operation == OPERATION_BEGIN_QUERY)
        return begin_query(queries, call);
    if (!held->name)
        return CALL_FORWARD;
    if (call->operation == OPERATION_END_QUERY && call->query.target == held->target) {
        held->name = 0;
        return CALL_DROP;
    }
    if (call->operation == OPERATION_GET_STATE && call->get_state.name == GL_CURRENT_QUERY &&
        call->get_state.query_target == held->target) {
        call_answer_query(call, &(GLint){(GLint)held->name}, 1);
        return CALL_DROP;
    }
    return CALL_FORWARD;
}

HeldQueries *held_queries_attach(void) {
    HeldQueries *queries = memory_allocate(1, sizeof *queries);
    queries->observer =
        (Observer){OPERATION_BIT(BEGIN_QUERY) | OPERATION_BIT(END_QUERY) | OPERATION_BIT(GET_STATE),
                   hold_query, .data = queries};
    instrument_attach_observer(&queries->observer);
    return queries;
}

void held_queries_detach(HeldQueries *queries) {
    instrument_detach_observer(&queries->observer);
    if (queries->begin_call.query.name) // the workload ends it in a later frame
        dispatch_call(&queries->begin_call);
    free(queries);
}
