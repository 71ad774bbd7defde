// Random numbers that depend on the launch's seed alone. Each thread has a sequence of its own,
// which its creator seeds, so that scheduling cannot reorder them.
#pragma once

#include <stdint.h>
#include <sys/types.h>

uint64_t entropy_generate(void);

// Returns `size`.
ssize_t entropy_fill(void *buffer, size_t size);

void entropy_set_state(uint64_t state);
