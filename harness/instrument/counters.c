#include "instrument/counters.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "instrument/memory.h"
#include "instrument/pipeline_queries.h"
#include "instrument/work.h"

#define STATE_OPERATIONS                                                                           \
    (OPERATION_BIT(USE_PROGRAM) | OPERATION_BIT(ENABLE) | OPERATION_BIT(VIEWPORT) |                \
     OPERATION_BIT(SCISSOR) | OPERATION_BIT(COLOR_MASK) | OPERATION_BIT(CULL_FACE) |               \
     OPERATION_BIT(ATTRIBUTE_STACK) | OPERATION_BIT(BIND_FRAMEBUFFER) |                            \
     OPERATION_BIT(FRAMEBUFFER_STATE) | OPERATION_BIT(STATE))
// The fixed-function matrices are that pipeline's uniforms.
#define UNIFORM_OPERATIONS (OPERATION_BIT(UNIFORM) | OPERATION_BIT(MATRIX))
#define MAPPING_OPERATIONS                                                                         \
    (OPERATION_BIT(MAP) | OPERATION_BIT(FLUSH_MAPPING) | OPERATION_BIT(UNMAP))

struct CounterObserver {
    Observer call_observer, mapping_observer;
    Counters totals;
    PipelineQueries *pipeline_queries; // NULL without COUNT_PIPELINE
    double map_call_ms;
    double mapping_start_ms; // 0 unless a buffer is mapped, and no other work has followed
};

static void add_work(CounterObserver *observer, WorkKind kind, uint64_t byte_count) {
    observer->totals.call_counts[kind]++;
    observer->totals.byte_counts[kind] += byte_count;
}

static CallAction count_call(void *data, GlCall *call) {
    CounterObserver *observer = data;
    if (UNIFORM_OPERATIONS >> call->operation & 1) {
        observer->totals.uniform_update_count++;
    } else if (STATE_OPERATIONS >> call->operation & 1) {
        observer->totals.state_change_count++;
    } else {
        Work work = work_classify(call);
        add_work(observer, work.kind, work.byte_count);
        observer->mapping_start_ms = 0;
    }
    return CALL_FORWARD;
}

static CallAction start_mapping_call(void *data, GlCall *call) {
    if (call->operation == OPERATION_MAP)
        ((CounterObserver *)data)->map_call_ms = clock_ms();
    return CALL_FORWARD;
}

static void count_map(CounterObserver *observer, const TransferArguments *transfer) {
    GLbitfield access = transfer->access;
    if (transfer->whole_object)
        access = (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
                 (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
    uint64_t size =
        transfer->whole_object ? work_get_buffer_size(transfer) : (size_t)transfer->size;
    if (access & GL_MAP_READ_BIT)
        add_work(observer, WORK_READBACK, size);
    if (access & GL_MAP_WRITE_BIT) // explicit flushes are counted instead
        add_work(observer, WORK_UPLOAD, access & GL_MAP_FLUSH_EXPLICIT_BIT ? 0 : size);
    // A synchronized mapping may first wait for draws, whose time is not the transfer's.
    observer->mapping_start_ms =
        access & GL_MAP_UNSYNCHRONIZED_BIT ? observer->map_call_ms : clock_ms();
}

static void count_mapping_call(void *data, GlCall *call) {
    CounterObserver *observer = data;
    if (call->operation == OPERATION_MAP) {
        count_map(observer, &call->transfer);
    } else if (call->operation == OPERATION_FLUSH_MAPPING) {
        add_work(observer, WORK_UPLOAD, (uint64_t)call->transfer.size);
    } else if (observer->mapping_start_ms > 0) {
        observer->totals.mapped_ms += clock_ms() - observer->mapping_start_ms;
        observer->mapping_start_ms = 0;
    }
}

CounterObserver *counters_attach(unsigned groups) {
    CounterObserver *observer = memory_allocate(1, sizeof *observer);
    OperationSet operations = (groups & COUNT_TRANSFERS ? TRANSFER_OPERATIONS : 0) |
                              (groups & COUNT_RENDERING ? RENDERING_OPERATIONS : 0) |
                              (groups & COUNT_STATE ? STATE_OPERATIONS | UNIFORM_OPERATIONS : 0);
    observer->call_observer = (Observer){operations, count_call, .data = observer};
    observer->mapping_observer =
        (Observer){groups & COUNT_TRANSFERS ? MAPPING_OPERATIONS : 0, start_mapping_call,
                   count_mapping_call, .data = observer};
    if (groups & COUNT_PIPELINE)
        observer->pipeline_queries = pipeline_queries_attach();
    instrument_attach_observer(&observer->call_observer);
    instrument_attach_observer(&observer->mapping_observer);
    return observer;
}

Counters counters_read(CounterObserver *observer) {
    if (observer->pipeline_queries)
        observer->totals.pipeline = pipeline_queries_read(observer->pipeline_queries);
    return observer->totals;
}

Counters counters_detach(CounterObserver *observer) {
    Counters totals = observer->totals;
    if (observer->pipeline_queries)
        totals.pipeline = pipeline_queries_detach(observer->pipeline_queries);
    instrument_detach_observer(&observer->mapping_observer);
    instrument_detach_observer(&observer->call_observer);
    free(observer);
    return totals;
}

int counters_list(const Counters *counters, NamedCounter list[MAX_NAMED_COUNTERS]) {
    static const char *const pipeline_names[PIPELINE_COUNTER_COUNT] = {
        "primitives",         "samples", "vertices", "vertex_invocations", "fragment_invocations",
        "compute_invocations"};
    const NamedCounter call_counters[] = {{"draws", counters->call_counts[WORK_DRAW]},
                                          {"dispatches", counters->call_counts[WORK_DISPATCH]},
                                          {"clears", counters->call_counts[WORK_CLEAR]},
                                          {"blits", counters->call_counts[WORK_BLIT]},
                                          {"mipmaps", counters->call_counts[WORK_MIPMAP]},
                                          {"state_changes", counters->state_change_count},
                                          {"uniform_updates", counters->uniform_update_count},
                                          {"bytes_uploaded", counters->byte_counts[WORK_UPLOAD]},
                                          {"bytes_read", counters->byte_counts[WORK_READBACK]},
                                          {"bytes_copied", counters->byte_counts[WORK_COPY]}};
    _Static_assert(ARRAY_LENGTH(call_counters) + PIPELINE_COUNTER_COUNT <= MAX_NAMED_COUNTERS,
                   "MAX_NAMED_COUNTERS is too small");
    memcpy(list, call_counters, sizeof call_counters);
    int count = ARRAY_LENGTH(call_counters);
    for (int i = 0; i < PIPELINE_COUNTER_COUNT; i++)
        if (counters->pipeline.available[i])
            list[count++] = (NamedCounter){pipeline_names[i], counters->pipeline.counts[i]};
    return count;
}
