// The driver of an application's own context.
#pragma once

#include "base/error.h"
#include "preload/protocol.h"
#include "records/fingerprint.h"

// Replaces `info` with the description of `context`. Fails if that is not the driver which --driver
// and --env selected for the worker.
bool context_driver_describe(const PreloadDriver *context, const DriverInfo *worker_driver,
                             DriverInfo *info, GError **error);
