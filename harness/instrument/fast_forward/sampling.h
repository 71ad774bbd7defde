// Checks the textures that a draw may sample. These need the tracker's lock. Internal.
#pragma once

#include "instrument/active_programs.h"
#include "instrument/fast_forward/tracker.h"

typedef struct {
    GLuint program;
    GLint location;
    ValueType type;
} SamplerUniform;

// The samplers of the programs that were last checked. It starts zeroed.
typedef struct {
    ActivePrograms programs;
    GLuint listed_names[MAX_ACTIVE_PROGRAMS];
    SamplerUniform *samplers; // one for each element of an array
    size_t sampler_count;
} SamplerCache;

void sampling_check_draw(SamplerCache *cache, const GlCall *call, ReadKind read_kind);

// Required after a program is linked.
void sampling_clear_cache(SamplerCache *cache);
