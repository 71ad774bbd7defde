// Whole files and directories.
#pragma once

#include "base/error.h"

#define FILE_LIMIT_TEXT ((size_t)64 << 20)
#define FILE_LIMIT_BINARY ((size_t)2 << 30)

// The bytes of a regular file, with a NUL after them. A file over `limit` is refused unread.
// `size` may be NULL.
char *file_read(const char *path, size_t limit, size_t *size, GError **error);

// A text file as a clean one would read: no byte order mark, and \n for \r\n.
char *file_read_text(const char *path, size_t limit, GError **error);

// The conversion of file_read_text(), in place.
void file_normalize_text(char *text);

// Replaces `path` atomically, making its directory if need be.
bool file_write(const char *path, const void *data, size_t size, GError **error);

// As file_write(), and the bytes are on the disk when it returns.
bool file_write_durably(const char *path, const void *data, size_t size, GError **error);

// Copies a regular file, as file_write() writes.
bool file_copy(const char *from, const char *to, GError **error);

bool file_make_directory(const char *path, GError **error);

// The sorted names in a directory.
GPtrArray *file_list(const char *directory, GError **error);

// The sorted relative paths of all that is under a directory, directories aside. A link is listed
// and not followed.
GPtrArray *file_list_tree(const char *directory, GError **error);

// Removes a file or a whole directory, without following links. A missing one is no error.
bool file_remove_tree(const char *path, GError **error);

// `path` relative to `directory` when it lies inside, else NULL. Points into `path`.
const char *file_within(const char *directory, const char *path);

// The path that leads from `directory` to `path`, both absolute and normalised. The caller frees
// it.
char *file_make_relative(const char *directory, const char *path);

// Locks a directory until the descriptor is closed. `operation` is as for flock(); returns -1 with
// errno set on failure.
int file_lock_directory(const char *directory, int operation);

// The same, but waits for whoever holds the lock, with a notice that names `subject`. False if the
// wait fails. If the directory cannot be locked at all, `*lock` is -1 and errno says why.
bool file_await_lock(const char *directory, int operation, const char *subject, int *lock,
                     GError **error);
