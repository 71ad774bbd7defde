#include "workload/application/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char bytes[32];
} FileHeader;

static bool read_header(const char *path, FileHeader *header, GError **error) {
    *header = (FileHeader){0};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return FAIL_ERRNO(error, path);
    ssize_t size = pread(fd, header->bytes, sizeof header->bytes - 1, 0);
    close(fd);
    if (size < 0)
        return FAIL(error, "%s: not a regular file", path);
    return size > 0 || FAIL(error, "%s: the trace is empty", path);
}

bool trace_check_file(const char *path, GError **error) {
    FileHeader header;
    return read_header(path, &header, error) &&
           (!g_str_has_prefix(header.bytes, "version https://git-lfs") ||
            FAIL(error, "%s is a Git LFS pointer; run 'git lfs pull'", path));
}

char *trace_find_replayer(GError **error) {
    char *path = g_find_program_in_path("eglretrace");
    if (!path)
        error_set(error, "traces need eglretrace, which is not in PATH (on Debian or Ubuntu, "
                         "install apitrace)");
    return path;
}

void trace_build_arguments(const char *path, StringList *arguments) {
    string_list_append(arguments, "eglretrace");
    // The preloaded library records GL errors, so the replayer need not check each call.
    string_list_append(arguments, "--benchmark");
    string_list_append(arguments, path);
}

// The line of `output` that matches, or NULL. The caller frees it.
static char *find_line(const char *output, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, output, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

// eglretrace exits with status 0 after most of these, so only its messages show them.
bool trace_check_replay(const char *path, const char *output, bool has_context, GError **error) {
    g_autofree char *version = find_line(output, "unsupported trace format version \\d+");
    if (version)
        return FAIL(error, "%s is too new for this eglretrace (%s); install a later apitrace", path,
                    version);
    g_autofree char *damage =
        find_line(output, "unexpected end of file while reading trace|"
                          "error: (\\(.*\\) )?\\K(unknown (type|event|(call|backtrace) "
                          "detail)|unexpected (type|bool)) .*");
    if (damage)
        return FAIL(error, "%s is damaged or truncated: %s", path, damage);
    FileHeader header;
    if (has_context || strstr(output, "error: waffle") || !read_header(path, &header, NULL))
        return true;
    if (g_str_has_prefix(header.bytes, "\x28\xb5\x2f\xfd"))
        return FAIL(error,
                    "%s is too new for this eglretrace, which cannot read Zstandard; install a "
                    "later apitrace, or convert the file with its 'apitrace repack --snappy'",
                    path);
    // Snappy and gzip have a signature. Brotli has none, but would have been replayed.
    return g_str_has_prefix(header.bytes, "at") || g_str_has_prefix(header.bytes, "\x1f\x8b") ||
           FAIL(error, "%s is damaged, or is not a trace of apitrace", path);
}
