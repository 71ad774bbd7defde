#include "instrument/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *check_allocation(void *memory) {
    if (memory)
        return memory;
    fputs("glassay: out of memory\n", stderr);
    abort();
}

void *memory_allocate(size_t count, size_t element_size) {
    return check_allocation(calloc(count ? count : 1, element_size));
}

// The capacity is implicit: at least the next power of two.
void *memory_grow_array(void *array, size_t count, size_t element_size) {
    if (count & (count - 1))
        return array;
    return check_allocation(reallocarray(array, count ? 2 * count : 1, element_size));
}

char *memory_copy_string(const char *text) {
    return check_allocation(strdup(text));
}
