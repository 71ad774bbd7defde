// Records as JSON, for the code that reads or writes a file or a socket.
#pragma once

#include "base/record.h"

struct cJSON;

typedef enum {
    UNKNOWN_KEYS_REJECTED, // for messages between processes
    UNKNOWN_KEYS_IGNORED,  // for stored files, to which a later version may add keys
} UnknownKeys;

// These fill an empty `record`, which is empty again after a failure. Errors begin with `name` or
// `path`, and then give the position: "results.json: cases[2].status: ...".
bool record_decode(const Type *type, void *record, const struct cJSON *json, const char *name,
                   UnknownKeys unknown_keys, GError **error);
bool record_parse(const Type *type, void *record, const char *text, const char *name,
                  UnknownKeys unknown_keys, GError **error);
bool record_read(const Type *type, void *record, const char *path, GError **error);

// The caller frees each result.
struct cJSON *record_encode(const Type *type, const void *record);

// One line without its newline. Strings keep their bytes, as a path need not be UTF-8.
char *record_format_line(const Type *type, const void *record);

// Indented UTF-8 with a final newline, for people and other tools.
char *record_format(const Type *type, const void *record);
