#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static char *read_descriptor(int fd, const char *path, size_t limit, size_t *size, GError **error) {
    struct stat info;
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)) {
        error_set(error, "%s: not a regular file", path);
        return NULL;
    }
    size_t total = (size_t)info.st_size, done = 0;
    if (total > limit) {
        error_set(error, "%s: larger than the limit of %zu MiB", path, limit >> 20);
        return NULL;
    }
    g_autofree char *data = g_malloc(total + 1);
    for (ssize_t got = 1; done < total && got != 0; done += (size_t)got) {
        got = TEMP_FAILURE_RETRY(read(fd, data + done, total - done));
        if (got < 0) {
            error_set(error, "%s: %s", path, g_strerror(errno));
            return NULL;
        }
    }
    data[done] = '\0';
    if (size)
        *size = done;
    return g_steal_pointer(&data);
}

char *file_read(const char *path, size_t limit, size_t *size, GError **error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // opening a FIFO must not hang
    if (fd < 0) {
        error_set(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    char *data = read_descriptor(fd, path, limit, size, error);
    close(fd);
    return data;
}

void file_normalize_text(char *text) {
    const char *from = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0);
    for (char *to = text;; from++) {
        size_t length = (size_t)(strchrnul(from, '\r') - from);
        memmove(to, from, length);
        to += length;
        from += length;
        if (!*from) {
            *to = '\0';
            return;
        }
        if (from[1] != '\n')
            *to++ = '\n';
    }
}

char *file_read_text(const char *path, size_t limit, GError **error) {
    size_t size = 0;
    g_autofree char *text = file_read(path, limit, &size, error);
    if (!text)
        return NULL;
    if (strlen(text) != size) {
        error_set(error, "%s: holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
        return NULL;
    }
    file_normalize_text(text);
    return g_steal_pointer(&text);
}

bool file_make_directory(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || FAIL_ERRNO(error, path);
}

// GLib's own atomic write syncs whenever it replaces a file, which costs more than a small case.
static bool replace(const char *path, const void *data, size_t size, bool durable, GError **error) {
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(directory, ".glassay-XXXXXX", NULL);
    if (!file_make_directory(directory, error))
        return false;
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream)
        return FAIL_ERRNO(error, path);
    bool ok = fwrite(data, 1, size, stream) == size && fflush(stream) == 0 &&
              (!durable || fsync(fd) == 0);
    ok = fclose(stream) == 0 && ok && rename(temporary, path) == 0;
    if (!ok) {
        error_set(error, "%s: %s", path, g_strerror(errno));
        unlink(temporary);
    }
    return ok;
}

bool file_write(const char *path, const void *data, size_t size, GError **error) {
    return replace(path, data, size, false, error);
}

bool file_write_durably(const char *path, const void *data, size_t size, GError **error) {
    return replace(path, data, size, true, error);
}

bool file_copy(const char *from, const char *to, GError **error) {
    size_t size = 0;
    g_autofree char *data = file_read(from, FILE_LIMIT_BINARY, &size, error);
    return data && file_write(to, data, size, error);
}

GPtrArray *file_list(const char *directory, GError **error) {
    DIR *dir = opendir(directory);
    if (!dir) {
        error_set(error, "%s: %s", directory, g_strerror(errno));
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(dir);
    g_ptr_array_sort(names, text_compare);
    return names;
}

static bool is_real_directory(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool list_below(const char *root, const char *prefix, GPtrArray *paths, GError **error) {
    g_autofree char *directory = g_build_filename(root, prefix, NULL);
    g_autoptr(GPtrArray) names = file_list(directory, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *relative = g_build_filename(prefix, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(root, relative, NULL);
        if (!is_real_directory(path))
            g_ptr_array_add(paths, g_steal_pointer(&relative));
        else if (!list_below(root, relative, paths, error))
            return false;
    }
    return names != NULL;
}

GPtrArray *file_list_tree(const char *directory, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_below(directory, "", paths, error))
        return NULL;
    g_ptr_array_sort(paths, text_compare);
    return g_steal_pointer(&paths);
}

bool file_remove_tree(const char *path, GError **error) {
    if (is_real_directory(path)) {
        g_autoptr(GPtrArray) names = file_list(path, error);
        if (!names)
            return false;
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
            if (!file_remove_tree(child, error))
                return false;
        }
    }
    return remove(path) == 0 || errno == ENOENT || FAIL_ERRNO(error, path);
}

const char *file_within(const char *directory, const char *path) {
    size_t length = strlen(directory);
    return g_str_has_prefix(path, directory) && path[length] == '/' ? path + length + 1 : NULL;
}

int file_lock_directory(const char *directory, int operation) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, operation) != 0) {
        int cause = errno;
        close(fd);
        errno = cause;
        return -1;
    }
    return fd;
}

bool file_await_lock(const char *directory, int operation, const char *subject, int *lock,
                     GError **error) {
    *lock = file_lock_directory(directory, operation | LOCK_NB);
    if (*lock >= 0 || errno != EWOULDBLOCK)
        return true;
    notice("waiting for another glassay to finish with %s", subject);
    *lock = file_lock_directory(directory, operation);
    return *lock >= 0 || FAIL_ERRNO(error, directory);
}

char *file_make_relative(const char *directory, const char *path) {
    if (g_str_equal(directory, path))
        return g_strdup(".");
    const char *inner = g_str_equal(directory, "/") ? path + 1 : file_within(directory, path);
    if (inner)
        return g_strdup(inner);
    g_autofree char *parent = g_path_get_dirname(directory);
    g_autofree char *rest = file_make_relative(parent, path);
    return g_build_filename("..", g_str_equal(rest, ".") ? NULL : rest, NULL);
}
