#include "instrument/experiment/call_filter.h"

#include <stdlib.h>

#include "instrument/memory.h"
#include "instrument/work.h"

// A workload's control flow may depend on a readback of this size, so it is never dropped.
enum { MAX_CONTROL_READBACK_BYTES = 1024 };

struct CallFilter {
    Observer observer;
    const ProgramBinding *binding;
};

static OperationSet get_filtered_operations(ExperimentChange change) {
    OperationSet operations = 0;
    if (change.flags & CHANGES_WITHOUT_IMAGE)
        operations |= OPERATION_BIT(CLEAR) | OPERATION_BIT(BLIT) | OPERATION_BIT(MIPMAP);
    if (change.flags & CHANGE_NO_DISPATCHES)
        operations |= OPERATION_BIT(DISPATCH);
    if (change.flags & CHANGE_NO_TRANSFERS)
        operations |= TRANSFER_OPERATIONS;
    if (change.variant >= VARIANT_NO_FETCHES)
        operations |= OPERATION_BIT(MIPMAP);
    if (change.variant == VARIANT_EMPTY)
        operations |= OPERATION_BIT(DRAW);
    return operations;
}

static bool is_call_needed(const CallFilter *filter, const GlCall *call) {
    if (call->operation == OPERATION_DRAW) // a display list may also set state
        return filter->binding->variant || call->draw.source == DRAW_DISPLAY_LIST;
    if (call->operation != OPERATION_READBACK)
        return work_changes_storage(call);
    Work work = work_classify(call);
    return work.kind == WORK_READBACK && work.byte_count <= MAX_CONTROL_READBACK_BYTES;
}

static CallAction filter_call(void *data, GlCall *call) {
    return is_call_needed(data, call) ? CALL_FORWARD : CALL_DROP;
}

CallFilter *call_filter_attach(ExperimentChange change, const ProgramBinding *binding) {
    OperationSet operations = get_filtered_operations(change);
    if (!operations)
        return NULL;
    CallFilter *filter = memory_allocate(1, sizeof *filter);
    *filter = (CallFilter){{operations, filter_call, .data = filter}, binding};
    instrument_attach_observer(&filter->observer);
    return filter;
}

void call_filter_detach(CallFilter *filter) {
    instrument_detach_observer(&filter->observer);
    free(filter);
}
