// The configuration with which the worker launched this process, or an ancestor of it.
#pragma once

#include "preload/protocol.h"

// NULL if no worker launched the process: every hook then only forwards. It allocates nothing and
// calls no hooked function, so any hook may call it at any time.
const PreloadLaunch *launch_get_config(void);

// Sets `ended_frame_count` in the file, for the worker. There must be a configuration.
void launch_store_frame_count(int frame_count);
