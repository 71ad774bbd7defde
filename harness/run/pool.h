// Spreads jobs over long-lived workers, and gives a job its second attempt in another process.
#pragma once

#include "run/launch_groups.h"
#include "run/worker.h"

typedef enum {
    RETRY_NONE,
    RETRY_DIGEST, // draw it again in any other process, to confirm that the image repeats
    RETRY_WHOLE,  // run it again as the first job of a new process
} Retry;

// Requests and replies are of the job's types, and belong to the pool.
typedef struct {
    WorkerConfig worker;
    int max_worker_count;
    const JobType *job_type;
    double timeout_seconds;
    int interrupt_fd;        // readable ends the work early; -1 for none
    const GArray *order;     // the jobs, as guint
    const GArray *to_repeat; // may be NULL: jobs that need only RETRY_DIGEST
    // May be NULL. By job. The jobs of one group run consecutively in one worker, and so do their
    // second attempts.
    const LaunchPosition *launch_positions;
    void *data;
    void (*build_request)(void *data, guint job, Retry retry, void *request);
    Retry (*on_first_reply)(void *data, guint job, void *reply);
    void (*on_second_reply)(void *data, guint job, Retry retry, void *reply);
    bool (*on_handshake)(void *data, const DriverInfo *driver, GError **error);
} Pool;

typedef enum { POOL_DONE, POOL_INTERRUPTED, POOL_FAILED } PoolStatus;

// No worker is left when it returns.
PoolStatus pool_run(const Pool *pool, GError **error);
