// How much an image may differ from one that was rendered under another fingerprint.
#pragma once

#include "image/image.h"
#include "records/case_spec.h"
#include "records/fingerprint.h"

typedef enum {
    TOLERANCE_EXACT,
    TOLERANCE_CPU,    // a few levels of noise, and no displaced edge
    TOLERANCE_DRIVER, // what GL leaves to the implementation
} Tolerance;

Tolerance tolerance_for_relation(FingerprintRelation relation);

// Compares two images of one size. Returns NULL if they match, or else the failure reason, which
// the caller frees. `spec` may be NULL, and applies only to TOLERANCE_DRIVER.
char *compare_images(const Image *expected, const Image *actual, Tolerance tolerance,
                     const ToleranceSpec *spec);
