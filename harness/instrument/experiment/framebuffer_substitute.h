// Substitutes for the workload's framebuffer objects, with RGBA8 instead of each colour format.
//
// Draws and clears go to the substitute, and every other call to the original. The original keeps
// the pixels of the last unchanged frame, so a later pass reads the same values as usual.
#pragma once

#include <stddef.h>

// Zero-initialised, one for each context.
typedef struct {
    struct FramebufferEntry *entries;
    size_t entry_count;
} FramebufferCache;

// Makes no GL call.
void framebuffer_cache_clear(FramebufferCache *cache);

typedef struct FramebufferSubstitute FramebufferSubstitute;

FramebufferSubstitute *framebuffer_substitute_attach(FramebufferCache *cache);
void framebuffer_substitute_detach(FramebufferSubstitute *substitute);
