#include "base/digest.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> // the same digests, from the widest vectors that the CPU has
#endif

#include "base/file.h"
#include "base/vectors.h"

Digest digest_bytes(const void *data, size_t size, guint64 seed) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(data, size, seed);
    vectors_release();
    Digest digest;
    g_snprintf(digest.hex, sizeof digest.hex, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

Digest digest_text(const char *text) {
    return digest_bytes(text, strlen(text), 0);
}

bool digest_file(const char *path, Digest *digest, GError **error) {
    size_t size = 0;
    g_autofree char *data = file_read(path, FILE_LIMIT_BINARY, &size, error);
    if (data)
        *digest = digest_bytes(data, size, 0);
    return data != NULL;
}

// Raw samples can consist of printable bytes alone, so the name and the Netpbm magic count too.
static bool is_text(const char *path, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((guchar)data[i] < ' ' && (data[i] < '\t' || data[i] > '\r'))
            return false;
    return !g_regex_match_simple("\\.(bin|dat|raw|rgba?|yuv|png)$", path,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
           !(size > 2 && data[0] == 'P' && strchr("4567Ff", data[1]) && g_ascii_isspace(data[2]));
}

bool digest_input_file(const char *path, InputDigests *digests, GError **error) {
    size_t size = 0;
    g_autofree char *data = file_read(path, FILE_LIMIT_BINARY, &size, error);
    if (!data)
        return false;
    digests->exact = digests->normalized = digest_bytes(data, size, 0);
    if (is_text(path, data, size)) {
        file_normalize_text(data);
        digests->normalized = digest_text(data);
    }
    return true;
}

void digest_add(Digest *digest, const char *text) {
    g_autofree char *chain = g_strconcat(digest->hex, text, NULL);
    *digest = digest_text(chain);
}
