// 128-bit XXH3 digests, as hexadecimal text. They detect change; they are no defence against
// forgery.
#pragma once

#include "base/error.h"

typedef struct {
    char hex[33];
} Digest;

// A digest of zeros is unset.
static inline bool digest_is_set(Digest digest) {
    return *digest.hex != '\0';
}

static inline bool digest_equals(Digest a, Digest b) {
    return g_strcmp0(a.hex, b.hex) == 0;
}

Digest digest_bytes(const void *data, size_t size, guint64 seed);
Digest digest_text(const char *text);
bool digest_file(const char *path, Digest *digest, GError **error);

typedef struct {
    Digest exact;
    Digest normalized; // of a text file as file_read_text() returns it; of a binary file, `exact`
} InputDigests;

// For files that a checkout may convert: `normalized` ignores line endings and a byte order mark.
bool digest_input_file(const char *path, InputDigests *digests, GError **error);

// Folds `text` into a running digest, which starts as (Digest){0}.
void digest_add(Digest *digest, const char *text);
