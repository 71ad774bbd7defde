// Why a launch gave no image.
#pragma once

#include "workload/application/launch.h"
#include "workload/workload.h"

typedef struct {
    WorkloadErrorKind kind;
    char *message;
    char *signal; // of a crash
} LaunchFailure;

void launch_failure_clear(LaunchFailure *failure);

// Replaces `failure` with an error in the case's input or in the installation.
void launch_failure_set_input_error(LaunchFailure *failure, const GError *error);

// Replaces `failure` with the reason why `launch` did not answer a request for `frame`.
void launch_failure_explain(LaunchFailure *failure, Launch *launch, const Invocation *invocation,
                            FrameEnd frame_end, int frame);

// A frame that no program reaches: the launch runs until it exits.
enum { FRAME_AFTER_LAST = G_MAXINT };
