#include "records/golden_entry.h"

static DEFINE_RECORD(SkippedInvariant, FIELD(SkippedInvariant, name, NULL),
                     FIELD(SkippedInvariant, skipped, NULL, FIELD_SHORTHAND));

DEFINE_RECORD(GoldenEntry, FIELD(GoldenEntry, key, NULL), FIELD(GoldenEntry, digest, "digest"),
              FIELD(GoldenEntry, file_digest, "file"), FIELD(GoldenEntry, range, "range"),
              FIELD_OF(GoldenEntry, fingerprint, Fingerprint, "fingerprint"),
              FIELD_MAP(GoldenEntry, skipped_invariants, SkippedInvariant, "skipped"),
              FIELD_LIST(GoldenEntry, passes, PassCapture, "passes"),
              FIELD(GoldenEntry, gl_errors, "gl_errors"),
              FIELD(GoldenEntry, reference_digest, "reference"),
              FIELD_MAP(GoldenEntry, variants, GoldenEntry, "variants"),
              FIELD(GoldenEntry, path, "path"));
