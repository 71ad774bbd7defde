// The kind and size of the work that a call gives the driver.
#pragma once

#include "instrument/counters.h"
#include "instrument/observer.h"

#define RENDERING_OPERATIONS                                                                       \
    (OPERATION_BIT(DRAW) | OPERATION_BIT(DISPATCH) | OPERATION_BIT(CLEAR) | OPERATION_BIT(BLIT) |  \
     OPERATION_BIT(MIPMAP))
#define TRANSFER_OPERATIONS (OPERATION_BIT(UPLOAD) | OPERATION_BIT(READBACK) | OPERATION_BIT(COPY))
#define FEEDBACK_OPERATIONS (OPERATION_BIT(BEGIN_FEEDBACK) | OPERATION_BIT(END_FEEDBACK))

typedef struct {
    WorkKind kind;
    uint64_t byte_count; // 0 for rendering, and for a copy between images
} Work;

// For a call in RENDERING_OPERATIONS or TRANSFER_OPERATIONS, before the driver gets it.
Work work_classify(const GlCall *call);

// Whether such a call allocates storage of another size than the object has, so that dropping it
// would make later calls fail.
bool work_changes_storage(const GlCall *call);

// Whether a call of any operation is a form of glBufferSubData() or glTexSubImage2D().
bool work_is_partial_update(const GlCall *call);

// The size in bytes of the buffer that a transfer addresses; 0 if there is none.
uint64_t work_get_buffer_size(const TransferArguments *transfer);
