#include "base/json.h"

#include <string.h>

#include "base/file.h"

static const char *repeated_key(const cJSON *json) {
    g_autoptr(GHashTable) seen = NULL;
    if (cJSON_IsObject(json))
        seen = g_hash_table_new(g_str_hash, g_str_equal);
    JSON_EACH (item, json) {
        if (seen && !g_hash_table_add(seen, item->string))
            return item->string;
        const char *key = item->child ? repeated_key(item) : NULL;
        if (key)
            return key;
    }
    return NULL;
}

cJSON *json_parse(const char *text, const char *name, GError **error) {
    const char *end = text;
    g_autoptr(cJSON) json = cJSON_ParseWithOpts(text, &end, true);
    if (!json) {
        int line = 1, column = 1;
        for (const char *p = text; p < end && *p; p++) {
            line += *p == '\n';
            column = *p == '\n' ? 1 : column + 1;
        }
        error_set(error, "%s:%d:%d: not valid JSON", name, line, column);
        return NULL;
    }
    const char *key = repeated_key(json);
    if (key) {
        error_set(error, "%s: the key '%s' stands twice in one object", name, key);
        return NULL;
    }
    return g_steal_pointer(&json);
}

cJSON *json_read(const char *path, GError **error) {
    g_autofree char *text = file_read_text(path, FILE_LIMIT_BINARY, error);
    return text ? json_parse(text, path, error) : NULL;
}

char *json_format(const cJSON *json) {
    g_autofree char *text = cJSON_Print(json);
    return g_strconcat(text, "\n", NULL);
}

cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key, const char *fallback) {
    const char *text = cJSON_GetStringValue(json_get(object, key));
    return text ? text : fallback;
}

double json_number(const cJSON *object, const char *key, double fallback) {
    const cJSON *item = json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : fallback;
}

int json_int(const cJSON *object, const char *key, int fallback) {
    const cJSON *item = json_get(object, key);
    return cJSON_IsNumber(item) ? item->valueint : fallback;
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

GPtrArray *json_keys(const cJSON *object) {
    GPtrArray *keys = g_ptr_array_new();
    JSON_EACH (item, cJSON_IsObject(object) ? object : NULL)
        g_ptr_array_add(keys, item->string);
    return keys;
}
