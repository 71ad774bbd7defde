// The verdict on an image, against its golden.
#pragma once

#include "image/image.h"
#include "records/case_spec.h"
#include "records/golden_entry.h"

typedef struct {
    const CaseSpec *spec;
    const Image *actual;
    const GoldenEntry *golden;
    const Fingerprint *fingerprint; // of the driver that rendered `actual`
    bool exact;                     // allows no tolerance
    const char *output_directory;   // NULL writes no images
} VerdictInput;

// Adds the verdict to a result that has the image's digest and its invariants. A failed result
// stays failed. Returns false only if an image cannot be written.
bool verdict_compare_with_golden(const VerdictInput *input, CaseResult *result, GError **error);

// The verdict on a case that the driver cannot render: a skip, unless this renderer rendered the
// golden or the golden was never approved.
void verdict_store_unsupported(const VerdictInput *input, const char *reason, CaseResult *result);

// The entry that the image is compared with: the variant for this fingerprint, or else the golden.
const GoldenEntry *verdict_select_entry(const VerdictInput *input);
