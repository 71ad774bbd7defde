// The intermediate images of a case: what each pass left in its target.
#pragma once

#include "workload/workload.h"

typedef struct {
    const char *case_name;
    const char *output_directory;    // NULL writes no images
    const PassCaptureList *approved; // to compare with, or NULL
    bool compare_thumbnails;         // instead of digests, as another fingerprint requires
} CaptureOptions;

// Renders the case again, and appends to `passes`. Fails only if an image cannot be written.
bool capture_passes(Workload *workload, CaptureOptions options, PassCaptureList *passes,
                    GError **error);
