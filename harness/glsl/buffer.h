// Growable arrays, strings and an arena, in place of GLib's. A zeroed value is empty.
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#include "glsl/token.h"

#define GLSL_ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))

// The caller frees `items`.
#define GLSL_ARRAY(Type)                                                                           \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define GLSL_APPEND(array, ...)                                                                    \
    do {                                                                                           \
        if ((array)->count == (array)->capacity)                                                   \
            (array)->items = glsl_grow_array((array)->items, &(array)->capacity,                   \
                                             (array)->count + 1, sizeof *(array)->items);          \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

typedef GLSL_ARRAY(GlslToken) GlslTokenArray;
typedef GLSL_ARRAY(char) GlslString; // NUL-terminated after any append

// Blocks that are freed together.
typedef struct {
    GLSL_ARRAY(void *) blocks;
    char *next;
    size_t available_size;
} GlslArena;

void *glsl_allocate_zeroed(size_t count, size_t item_size);
void *glsl_grow_array(void *items, size_t *capacity, size_t min_capacity, size_t item_size);

// Stores a GLSL_TOKEN_END after the last token, and returns the sequence.
GlslTokens glsl_terminate_tokens(GlslTokenArray *array);

void glsl_append_bytes(GlslString *string, const char *bytes, size_t size);
void glsl_append_text(GlslString *string, const char *text);
__attribute__((format(printf, 2, 3))) void glsl_append_format(GlslString *string,
                                                              const char *format, ...);
__attribute__((format(printf, 2, 0))) void
glsl_append_format_list(GlslString *string, const char *format, va_list arguments);

// Returns zeroed memory, aligned for pointers.
void *glsl_arena_allocate(GlslArena *arena, size_t size);
void glsl_arena_clear(GlslArena *arena);
