// Typed growable arrays. A list of zeros is absent, which JSON tells apart from an empty one.
#pragma once

#include <glib.h>

#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        guint count;                                                                               \
    }

// Appends a zeroed item and returns it. Earlier pointers into the list become invalid.
#define LIST_APPEND(list)                                                                          \
    ((__typeof__((list)->items))list_append_item((list), sizeof *(list)->items))

// Makes an absent list an empty one, so that it is written as [] or {}.
#define LIST_ENSURE(list) list_ensure_present(list)

// Iterates with `item` pointing at each entry. `list` is evaluated more than once.
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list)->items) *item = (list)->items;                                         \
         item && item < (list)->items + (list)->count; item++)

// A map is a list whose items begin with a `char *` key, in the order of insertion. The search is
// linear, so a large map needs an index of its own.
#define MAP_FIND(map, key)                                                                         \
    ((__typeof__((map)->items))map_find_item((map), sizeof *(map)->items, (key)))

// The item with this key, which is appended if the map lacks it.
#define MAP_ENSURE(map, key)                                                                       \
    ((__typeof__((map)->items))map_ensure_item((map), sizeof *(map)->items, (key)))

typedef struct {
    char *key, *value;
} StringEntry;

typedef struct {
    char *key;
    double value;
} NumberEntry;

typedef LIST(char *) StringList;
typedef LIST(double) NumberList;
typedef LIST(StringEntry) StringMap;
typedef LIST(NumberEntry) NumberMap;

// These copy the text.
void string_list_append(StringList *list, const char *text);
void string_map_set(StringMap *map, const char *key, const char *value);

// NULL if the map lacks the key.
const char *string_map_get(const StringMap *map, const char *key);

// The implementation of the macros. Every list has the layout of AnyList.
typedef struct __attribute__((may_alias)) {
    char *items;
    guint count;
} AnyList;
void *list_append_item(void *list, size_t item_size);
void list_ensure_present(void *list);
void *map_find_item(const void *map, size_t item_size, const char *key);
void *map_ensure_item(void *map, size_t item_size, const char *key);
