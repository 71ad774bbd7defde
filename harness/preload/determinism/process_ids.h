// Fixed process ids. They lie above every real one, so that both kinds are valid wherever the
// application passes an id to the kernel.
#pragma once

// Of the buffer for a path. It is small, for threads with small stacks.
enum { PROCESS_IDS_PATH_SIZE = 512 };

// `id` itself unless it is the calling process's, or that of one that has asked for its own.
int process_ids_get_fixed(int id);

// `id` itself unless it is a fixed id or its negation, which names a process group.
int process_ids_get_real(int id);

// `path`, or in `buffer` a copy with the real id in place of a fixed one. That keeps /proc/ID
// valid, and the temporary files of concurrent launches apart.
const char *process_ids_translate_path(const char *path, char *buffer);
