// The worker process, which alone loads GL and workloads.
//
// A file job_NAME.c defines `const Job job_NAME = {.type = &job_type_NAME, .run = ...}`.
#pragma once

#include "driver/driver.h"
#include "records/requests.h"

typedef struct {
    Driver *driver;  // NULL in a worker that was started without GL
    GData *job_data; // persists between requests, and is cleared before the driver closes
} JobContext;

typedef struct {
    const JobType *type;
    // `request` and `reply` are records of the types that `type` names. `reply` starts zeroed, so
    // the job sets its status. A failed case is a reply; an error ends the run with exit status 2.
    bool (*run)(JobContext *context, const void *request, void *reply, GError **error);
} Job;

// Serves requests until the parent closes the socket, and returns the exit status.
int job_serve_parent(void);
