#include "instrument/experiment/run.h"

#include <stdlib.h>

#include "base/clock.h"
#include "instrument/experiment/call_filter.h"
#include "instrument/experiment/call_timer.h"
#include "instrument/experiment/draw_shortener.h"
#include "instrument/experiment/framebuffer_substitute.h"
#include "instrument/experiment/held_queries.h"
#include "instrument/experiment/program_survey.h"
#include "instrument/experiment/program_variant.h"
#include "instrument/experiment/state_override.h"
#include "instrument/experiment/tiny_textures.h"
#include "instrument/memory.h"

struct ExperimentCache {
    ProgramTable *programs; // of the share group
    FramebufferCache framebuffers;
    TinyTextures tiny_textures;
    GLuint indirect_buffer;
};

// An observer that the change does not need is NULL, so that it adds nothing to a call's cost.
struct ExperimentRun {
    TinyTextures *tiny_textures;
    CounterObserver *mapping_counters;
    ProgramBinding *program_binding;
    ProgramSurvey *survey;
    CallTimer *call_timer;
    DrawShortener *draw_shortener;
    StateOverride *state_override;
    FramebufferSubstitute *framebuffer_substitute;
    HeldQueries *held_queries;
    CallFilter *call_filter;
};

ExperimentCache *experiment_cache_create(ExperimentCache *shared) {
    ExperimentCache *cache = memory_allocate(1, sizeof *cache);
    cache->programs = shared ? program_table_retain(shared->programs) : program_table_create();
    return cache;
}

void experiment_cache_destroy(ExperimentCache *cache) {
    program_table_release(cache->programs);
    framebuffer_cache_clear(&cache->framebuffers);
    free(cache);
}

unsigned experiment_cache_find_needed_variants(ExperimentCache *cache) {
    unsigned kinds = 0;
    Program *program;
    for (size_t i = 0; (program = program_table_get(cache->programs, i)); i++)
        if (program->draw_count > 0)
            kinds |= program_variant_find_needed_kinds(program);
    return kinds;
}

static void build_variants(ProgramTable *programs, VariantKind kind) {
    Program *program;
    for (size_t i = 0; (program = program_table_get(programs, i)); i++) {
        if (program->draw_count == 0)
            continue;
        program_check_staleness(program);
        if (kind == VARIANT_BARE) // which most programs share with the trivial variant
            program_variant_build(program, VARIANT_TRIVIAL);
        program_variant_build(program, kind);
    }
}

VariantCoverage experiment_cache_get_coverage(ExperimentCache *cache, VariantKind kind) {
    VariantCoverage coverage = {0};
    const Program *program;
    for (size_t i = 0; kind && (program = program_table_get(cache->programs, i)); i++) {
        if (program->draw_count == 0)
            continue;
        coverage.failure_count += program->variants[kind].has_failed || program->is_stale;
        coverage.open_loop_count += program->has_open_loop && kind < VARIANT_TRIVIAL;
    }
    return coverage;
}

// Each observer sees a call before those that were attached earlier.
ExperimentRun *experiment_run_begin(ExperimentCache *cache, ExperimentChange change) {
    ExperimentRun *run = memory_allocate(1, sizeof *run);
    unsigned flags = change.flags;
    if (change.variant)
        build_variants(cache->programs, change.variant);
    if (flags & CHANGE_NO_TRANSFERS)
        run->mapping_counters = counters_attach(COUNT_TRANSFERS | COUNT_RENDERING);
    if (change.variant == VARIANT_TINY_TEXTURES)
        tiny_textures_attach(run->tiny_textures = &cache->tiny_textures, cache->programs);
    if (change.variant || (flags & (CHANGE_NO_PIXELS | CHANGE_AWAIT_CALLS)))
        run->program_binding = program_binding_attach(cache->programs, change.variant);
    if (flags & CHANGE_AWAIT_CALLS)
        run->call_timer = call_timer_attach(run->program_binding);
    if (flags & CHANGE_ONE_PRIMITIVE)
        run->draw_shortener = draw_shortener_attach(&cache->indirect_buffer);
    if (flags & (CHANGES_WITHOUT_IMAGE | CHANGE_QUARTER_PIXELS | CHANGE_CHEAP_TARGET))
        run->state_override = state_override_attach(flags, run->program_binding);
    if (flags & CHANGE_CHEAP_TARGET)
        run->framebuffer_substitute = framebuffer_substitute_attach(&cache->framebuffers);
    if (flags & (CHANGES_WITHOUT_IMAGE | CHANGE_QUARTER_PIXELS))
        run->held_queries = held_queries_attach();
    run->call_filter = call_filter_attach(change, run->program_binding);
    return run;
}

ExperimentRun *experiment_run_begin_survey(ExperimentCache *cache, CounterObserver *counters) {
    ExperimentRun *run = memory_allocate(1, sizeof *run);
    run->program_binding = program_binding_attach(cache->programs, VARIANT_NONE);
    run->survey = program_survey_attach(run->program_binding, counters);
    return run;
}

// Writes to a mapped buffer cannot be dropped, so their time is subtracted instead.
double experiment_run_read_clock_ms(const ExperimentRun *run) {
    if (run->call_timer)
        return call_timer_get_total_ms(run->call_timer);
    double mapped_ms = run->mapping_counters ? counters_read(run->mapping_counters).mapped_ms : 0;
    return clock_ms() - mapped_ms;
}

void experiment_run_end(ExperimentRun *run) {
    if (run->call_filter)
        call_filter_detach(run->call_filter);
    if (run->held_queries)
        held_queries_detach(run->held_queries);
    if (run->framebuffer_substitute)
        framebuffer_substitute_detach(run->framebuffer_substitute);
    if (run->state_override)
        state_override_detach(run->state_override);
    if (run->draw_shortener)
        draw_shortener_detach(run->draw_shortener);
    if (run->call_timer)
        call_timer_detach(run->call_timer);
    if (run->survey)
        program_survey_detach(run->survey);
    if (run->program_binding)
        program_binding_detach(run->program_binding);
    if (run->tiny_textures)
        tiny_textures_detach(run->tiny_textures);
    if (run->mapping_counters)
        counters_detach(run->mapping_counters);
    free(run);
}
