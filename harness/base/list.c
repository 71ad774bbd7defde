#include "base/list.h"

#include <string.h>

// The capacity is the count rounded up to a power of two, so it needs no field.
void *list_append_item(void *list, size_t item_size) {
    AnyList *any = list;
    if ((any->count & (any->count - 1)) == 0)
        any->items = g_realloc_n(any->items, MAX((size_t)any->count * 2, 1), item_size);
    return memset(any->items + any->count++ * item_size, 0, item_size);
}

void list_ensure_present(void *list) {
    AnyList *any = list;
    if (!any->items)
        any->items = g_malloc(1);
}

void *map_find_item(const void *map, size_t item_size, const char *key) {
    const AnyList *any = map;
    for (guint i = 0; i < any->count; i++) {
        void *item = any->items + i * item_size;
        if (g_strcmp0(*(char **)item, key) == 0)
            return item;
    }
    return NULL;
}

void *map_ensure_item(void *map, size_t item_size, const char *key) {
    char **item = map_find_item(map, item_size, key);
    if (!item) {
        item = list_append_item(map, item_size);
        *item = g_strdup(key);
    }
    return item;
}

void string_list_append(StringList *list, const char *text) {
    char *copy = g_strdup(text);
    *LIST_APPEND(list) = copy;
}

void string_map_set(StringMap *map, const char *key, const char *value) {
    char *copy = g_strdup(value);
    StringEntry *entry = MAP_ENSURE(map, key);
    g_free(entry->value);
    entry->value = copy;
}

const char *string_map_get(const StringMap *map, const char *key) {
    const StringEntry *entry = MAP_FIND(map, key);
    return entry ? entry->value : NULL;
}
