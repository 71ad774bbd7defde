// Traces of apitrace, which its eglretrace replays. glassay does not parse them.
#pragma once

#include "base/error.h"
#include "base/list.h"

// Fails if the file is unreadable or empty, or is a Git LFS pointer.
bool trace_check_file(const char *path, GError **error);

// The caller frees the path.
char *trace_find_replayer(GError **error);

void trace_build_arguments(const char *path, StringList *arguments);

// Fails if a replay that ended with this `output` shows that the file is damaged, too new or no
// trace. `has_context` says whether it ever made a context current.
bool trace_check_replay(const char *path, const char *output, bool has_context, GError **error);
