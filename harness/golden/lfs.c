#include "golden/lfs.h"

#include "base/file.h"

enum { MAX_POINTER_SIZE = 1024 }; // from the Git LFS specification

bool lfs_check_pulled(const char *path, GError **error) {
    g_autofree char *text = file_read_text(path, MAX_POINTER_SIZE, NULL);
    return !text || !g_str_has_prefix(text, "version https://git-lfs") ||
           FAIL(error, "%s: a Git LFS pointer, not the file; run 'git lfs pull'", path);
}
