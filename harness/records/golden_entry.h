// A case's entry in the index.json of its goldens.
#pragma once

#include "records/case_result.h"

typedef struct {
    char *name;
    bool skipped;
} SkippedInvariant;

typedef struct GoldenEntry GoldenEntry;

struct GoldenEntry {
    char *key;          // the case's name within its technique; of a variant, its fingerprint's id
    Digest digest;      // of the pixels; unset if the case was never approved
    Digest file_digest; // of the PNG file
    NumberList range;
    Fingerprint *fingerprint;
    LIST(SkippedInvariant) skipped_invariants; // a map
    PassCaptureList passes;
    StringList gl_errors;       // that an application raised
    Digest reference_digest;    // of a variant: the golden that it was approved beside
    LIST(GoldenEntry) variants; // a map
    char *path;                 // of the PNG file; for workers, and never stored
};

DECLARE_RECORD(GoldenEntry, golden_entry)
