#include "base/inputs.h"

#include "base/digest.h"
#include "base/file.h"

static bool matches_digest(const InputDigests *digests, const char *digest) {
    return g_strcmp0(digests->normalized.hex, digest) == 0 ||
           g_strcmp0(digests->exact.hex, digest) == 0;
}

void inputs_record_file(StringMap *inputs, const char *root, const char *path, const char *digest) {
    InputDigests current;
    if (digest_input_file(path, &current, NULL) && (!digest || matches_digest(&current, digest)))
        digest = current.normalized.hex;
    g_autofree char *absolute = g_canonicalize_filename(path, root);
    const char *relative = file_within(root, absolute);
    if (digest)
        string_map_set(inputs, relative ? relative : absolute, digest);
}

bool inputs_check_unchanged(const StringMap *inputs, const char *root, GError **error) {
    LIST_EACH (input, inputs) {
        g_autofree char *path = g_canonicalize_filename(input->key, root);
        InputDigests current;
        if (!digest_input_file(path, &current, NULL) || !matches_digest(&current, input->value))
            return FAIL(error, "%s has changed since the run", input->key);
    }
    return true;
}
