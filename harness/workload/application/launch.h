// One run of an application: its directory, display and processes, and the worker's side of
// preload/protocol.h.
#pragma once

#include "image/image.h"
#include "preload/protocol.h"
#include "records/fingerprint.h"
#include "workload/application/invocation.h"

typedef struct Launch Launch;

// `settings` lacks the socket's path and the events, which are an array of PreloadInputEvent.
// `driver` is the worker's.
Launch *launch_start(const Invocation *invocation, const PreloadLaunch *settings,
                     const GArray *input_events, const DriverInfo *driver, GError **error);

// Leaves no process and no file.
void launch_free(Launch *launch);

typedef enum {
    LAUNCH_BLOCKED, // it answered the last request
    LAUNCH_EXITED,
    LAUNCH_TIMED_OUT,
    LAUNCH_REFUSED, // the last request failed for the reason in `refusal`
} LaunchState;

typedef struct {
    LaunchState state;
    bool has_context; // some process has made a context current
    int frame_count;  // that the latest such process has ended
    int wait_status;  // after LAUNCH_EXITED
    char refusal[PRELOAD_TEXT_SIZE];
} LaunchStatus;

LaunchStatus launch_get_status(const Launch *launch);

// The end of what the processes have printed.
const char *launch_read_output(Launch *launch);

// Limits the functions below to a time of clock_ms(). 0 means no limit.
void launch_set_deadline(Launch *launch, double deadline_ms);

// After a failure of one of these, launch_get_status() has the reason.

// Runs until some process has ended `frame`, which must not precede that of the previous call. The
// result is valid until the next call.
const PreloadFrame *launch_run_to_frame(Launch *launch, int frame);

// These two address the process that ended the frame.
Image *launch_read_image(Launch *launch);
bool launch_read_survey(Launch *launch, PreloadReply *reply);
