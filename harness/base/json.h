// Conveniences over cJSON. Getters accept NULL, and give the fallback for a missing or mistyped
// key.
#pragma once

#include <cJSON.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// Loops over the items of an array or an object, which may be NULL.
#define JSON_EACH(item, parent)                                                                    \
    for (cJSON *item = json_first(parent); item != NULL; item = item->next)

static inline cJSON *json_first(const cJSON *parent) {
    return parent ? parent->child : NULL;
}

// Errors give `name`, line and column. A key that stands twice in one object is an error.
cJSON *json_parse(const char *text, const char *name, GError **error);
cJSON *json_read(const char *path, GError **error);

// Indented, with a final newline. The caller frees the text.
char *json_format(const cJSON *json);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key, const char *fallback);
double json_number(const cJSON *object, const char *key, double fallback);
int json_int(const cJSON *object, const char *key, int fallback);

// Appends an empty object to an array, and returns it.
cJSON *json_append_object(cJSON *array);

// The keys of an object, pointing into it.
GPtrArray *json_keys(const cJSON *object);
