#include "instrument/pipeline_queries.h"

#include <stdlib.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

static const GLenum query_targets[PIPELINE_COUNTER_COUNT] = {
    GL_PRIMITIVES_GENERATED,        GL_SAMPLES_PASSED,
    GL_VERTICES_SUBMITTED,          GL_VERTEX_SHADER_INVOCATIONS,
    GL_FRAGMENT_SHADER_INVOCATIONS, GL_COMPUTE_SHADER_INVOCATIONS};

struct PipelineQueries {
    Observer observer;
    GLuint own_queries[PIPELINE_COUNTER_COUNT];      // 0 while not active
    GLuint workload_queries[PIPELINE_COUNTER_COUNT]; // active, and with a count as the result
    PipelineCounts totals;
};

static bool is_counter_available(PipelineCounter counter) {
    const Capabilities *capabilities = gl_get_capabilities();
    if (counter == PIPELINE_PRIMITIVES)
        return gl_has_version(30, 32);
    if (counter == PIPELINE_SAMPLES)
        return gl_has_version(15, 0);
    return capabilities->pipeline_statistics &&
           (counter != PIPELINE_COMPUTE_INVOCATIONS || capabilities->compute_shaders);
}

static bool is_query_active(GLenum target) {
    GLint query = 0;
    gl->GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return query != 0;
}

static uint64_t read_query_result(GLuint query) {
    // With a query buffer bound, GL would interpret the pointer as an offset into it.
    GLint buffer =
        gl_get_capabilities()->query_buffers ? gl_get_integer(GL_QUERY_BUFFER_BINDING) : 0;
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);
    GLuint64 result = 0;
    GLuint narrow_result = 0;
    if (gl_has_version(33, 0))
        gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
    else
        gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &narrow_result);
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, (GLuint)buffer);
    return result + narrow_result;
}

static void begin_own_query(PipelineQueries *queries, PipelineCounter counter) {
    const Capabilities *capabilities = gl_get_capabilities();
    if (!queries->totals.available[counter] || is_query_active(query_targets[counter]))
        return;
    if (counter == PIPELINE_SAMPLES &&
        ((capabilities->occlusion_queries && is_query_active(GL_ANY_SAMPLES_PASSED)) ||
         (capabilities->conservative_occlusion_queries &&
          is_query_active(GL_ANY_SAMPLES_PASSED_CONSERVATIVE))))
        return;
    gl->GenQueries(1, &queries->own_queries[counter]);
    gl->BeginQuery(query_targets[counter], queries->own_queries[counter]);
}

static void end_own_query(PipelineQueries *queries, PipelineCounter counter) {
    GLuint *query = &queries->own_queries[counter];
    if (!*query)
        return;
    gl->EndQuery(query_targets[counter]);
    queries->totals.counts[counter] += read_query_result(*query);
    gl->DeleteQueries(1, query);
    *query = 0;
}

// Returns PIPELINE_COUNTER_COUNT for a target that conflicts with no counter.
static PipelineCounter find_conflicting_counter(GLenum target, GLuint index) {
    if (target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
        return PIPELINE_SAMPLES;
    PipelineCounter counter = 0;
    while (counter < PIPELINE_COUNTER_COUNT && (index != 0 || query_targets[counter] != target))
        counter++;
    return counter;
}

static CallAction hide_own_query(void *data, GlCall *call) {
    const PipelineQueries *queries = data;
    const GetStateArguments *get = &call->get_state;
    if (get->name != GL_CURRENT_QUERY)
        return CALL_FORWARD;
    PipelineCounter counter = find_conflicting_counter(get->query_target, get->index);
    if (counter == PIPELINE_COUNTER_COUNT || !queries->own_queries[counter])
        return CALL_FORWARD;
    call_answer_query(call, &(GLint){0}, 1);
    return CALL_DROP;
}

// Also before glEndQuery(), so that an unmatched one fails instead of ending the library's query.
static CallAction release_target(void *data, GlCall *call) {
    if (call->operation == OPERATION_GET_STATE)
        return hide_own_query(data, call);
    PipelineCounter counter = find_conflicting_counter(call->query.target, call->query.index);
    if (counter != PIPELINE_COUNTER_COUNT) {
        instrument_begin_error_scope();
        end_own_query(data, counter);
        instrument_end_error_scope();
    }
    return CALL_FORWARD;
}

static void reclaim_target(void *data, GlCall *call) {
    PipelineQueries *queries = data;
    if (call->operation == OPERATION_GET_STATE)
        return;
    PipelineCounter counter = find_conflicting_counter(call->query.target, call->query.index);
    if (counter == PIPELINE_COUNTER_COUNT)
        return;
    GLuint *workload_query = &queries->workload_queries[counter];
    instrument_begin_error_scope();
    if (call->operation == OPERATION_END_QUERY && *workload_query)
        queries->totals.counts[counter] += read_query_result(*workload_query);
    begin_own_query(queries, counter); // succeeds unless the workload's query is now active
    bool is_count = call->query.target == query_targets[counter];
    *workload_query = is_count && !queries->own_queries[counter] ? call->query.name : 0;
    instrument_end_error_scope();
}

static PipelineCounts collect_counts(PipelineQueries *queries, bool restart) {
    instrument_begin_error_scope();
    for (PipelineCounter counter = 0; counter < PIPELINE_COUNTER_COUNT; counter++) {
        end_own_query(queries, counter);
        if (restart)
            begin_own_query(queries, counter);
    }
    instrument_end_error_scope();
    return queries->totals;
}

PipelineQueries *pipeline_queries_attach(void) {
    PipelineQueries *queries = memory_allocate(1, sizeof *queries);
    queries->observer =
        (Observer){OPERATION_BIT(BEGIN_QUERY) | OPERATION_BIT(END_QUERY) | OPERATION_BIT(GET_STATE),
                   release_target, reclaim_target, .data = queries};
    for (PipelineCounter counter = 0; counter < PIPELINE_COUNTER_COUNT; counter++)
        queries->totals.available[counter] = is_counter_available(counter);
    collect_counts(queries, true);
    instrument_attach_observer(&queries->observer);
    return queries;
}

PipelineCounts pipeline_queries_read(PipelineQueries *queries) {
    return collect_counts(queries, true);
}

PipelineCounts pipeline_queries_detach(PipelineQueries *queries) {
    PipelineCounts totals = collect_counts(queries, false);
    instrument_detach_observer(&queries->observer);
    free(queries);
    return totals;
}
