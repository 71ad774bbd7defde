// Allocation for a library that cannot report a failure to its caller: these abort instead.
#pragma once

#include <stddef.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))

// Zero-filled. Freed with free().
void *memory_allocate(size_t count, size_t element_size);

// Returns `array`, moved if necessary, with room for one more than its `count` elements.
void *memory_grow_array(void *array, size_t count, size_t element_size);

char *memory_copy_string(const char *text);
