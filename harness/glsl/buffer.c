#include "glsl/buffer.h"

#include <stdio.h>

enum { ARENA_BLOCK_SIZE = 16 << 10 };

static void *check_allocation(void *memory) {
    if (!memory) {
        fputs("glassay: out of memory while processing GLSL\n", stderr);
        abort();
    }
    return memory;
}

void *glsl_allocate_zeroed(size_t count, size_t item_size) {
    return check_allocation(calloc(count ? count : 1, item_size));
}

void *glsl_grow_array(void *items, size_t *capacity, size_t min_capacity, size_t item_size) {
    if (min_capacity <= *capacity)
        return items;
    *capacity = min_capacity + min_capacity / 2 + 16;
    return check_allocation(realloc(items, *capacity * item_size));
}

GlslTokens glsl_terminate_tokens(GlslTokenArray *array) {
    GlslToken end = array->count ? array->items[array->count - 1] : (GlslToken){.line = 1};
    GLSL_APPEND(array, (GlslToken){"", end.line, end.file_index, GLSL_TOKEN_END, 0});
    array->count--;
    return (GlslTokens){array->items, array->count};
}

// Extends the string by `size` bytes, and returns the first of them.
static char *extend_string(GlslString *string, size_t size) {
    string->items = glsl_grow_array(string->items, &string->capacity, string->count + size + 1, 1);
    string->count += size;
    string->items[string->count] = '\0';
    return string->items + string->count - size;
}

void glsl_append_bytes(GlslString *string, const char *bytes, size_t size) {
    memcpy(extend_string(string, size), bytes, size);
}

void glsl_append_text(GlslString *string, const char *text) {
    glsl_append_bytes(string, text, strlen(text));
}

void glsl_append_format_list(GlslString *string, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (size >= 0)
        vsnprintf(extend_string(string, (size_t)size), (size_t)size + 1, format, arguments);
}

void glsl_append_format(GlslString *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    glsl_append_format_list(string, format, arguments);
    va_end(arguments);
}

void *glsl_arena_allocate(GlslArena *arena, size_t size) {
    size = (size / sizeof(void *) + 1) * sizeof(void *);
    if (size > arena->available_size) {
        arena->available_size = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        arena->next = glsl_allocate_zeroed(arena->available_size, 1);
        GLSL_APPEND(&arena->blocks, arena->next);
    }
    arena->available_size -= size;
    arena->next += size;
    return arena->next - size;
}

void glsl_arena_clear(GlslArena *arena) {
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.items[i]);
    free(arena->blocks.items);
    *arena = (GlslArena){0};
}
