// A skipped command still reaches the driver, emptied of its pixels, so that it raises the same
// errors and changes the same state. Its outputs are stale whether or not the emptying works.
#include "instrument/fast_forward/rendering.h"

#include <string.h>

#include "instrument/capabilities.h"

static const FramebufferImages *get_draw_images(ContextWatch *watch) {
    uintptr_t surface = tracker_get_host()->get_draw_surface();
    if (watch->framebuffer_generation != watch->history->framebuffer_generation ||
        watch->draw_surface != surface)
        watch->draw_images = framebuffer_images_query(GL_DRAW_FRAMEBUFFER);
    watch->framebuffer_generation = watch->history->framebuffer_generation;
    watch->draw_surface = surface;
    return &watch->draw_images;
}

// Checks the command's reads of the images that it writes, and records the writes.
static ReadKind write_images(ContextWatch *watch, SlotMask slots) {
    const FramebufferImages *framebuffer = get_draw_images(watch);
    slots &= framebuffer->present;
    bool is_skippable = slots && !(slots & framebuffer->untracked) && !watch->active_query_count &&
                        !watch->has_active_feedback && !watch->is_selecting;
    SLOT_EACH (slot, slots)
        is_skippable = is_skippable && tracker_is_transient(framebuffer->images[slot]);
    ReadKind read_kind = is_skippable ? READ_SKIPPABLE : READ_EXACT;
    framebuffer_images_check_read(framebuffer, slots, read_kind);
    SLOT_EACH (slot, is_skippable ? slots : 0)
        tracker_record_write(framebuffer->images[slot]);
    return read_kind;
}

// GL leaves the current vertex attributes undefined under a failed condition. Mesa sets them, the
// raster position and all other state as usual, and leaves the condition to its drivers' draws.
static bool create_empty_query(ContextWatch *watch) {
    if (watch->history->has_used_queries || gl_get_capabilities()->is_es ||
        !strstr((const char *)gl->GetString(GL_VERSION), "Mesa"))
        return false;
    gl->GenQueries(1, &watch->empty_query);
    gl->BeginQuery(GL_SAMPLES_PASSED, watch->empty_query);
    gl->EndQuery(GL_SAMPLES_PASSED);
    watch->history->has_empty_query = true;
    return true;
}

static void empty_draw(ContextWatch *watch, DrawArguments *draw) {
    if (draw->source == DRAW_DIRECT) {
        draw->count = draw->count < 0 ? draw->count : 0;
    } else if (draw->source == DRAW_IMMEDIATE) {
        watch->drops_vertices = true;
    } else if (draw->source != DRAW_PIXELS && // which can write stencil without a stencil test
               (watch->empty_query || create_empty_query(watch))) {
        gl->BeginConditionalRender(watch->empty_query, GL_QUERY_WAIT);
        watch->is_condition_active = true;
    }
}

void rendering_begin_draw(ContextWatch *watch, GlCall *call) {
    const ProcessHistory *history = watch->history;
    // A display list may enable tests and bind textures before it draws.
    bool is_list = call->draw.source == DRAW_DISPLAY_LIST;
    SlotMask tested_slots = history->tested_slots;
    if (!is_list && !gl->IsEnabled(GL_DEPTH_TEST))
        tested_slots &= ~(1U << SLOT_DEPTH);
    if (!is_list && tested_slots >> SLOT_STENCIL && !gl->IsEnabled(GL_STENCIL_TEST))
        tested_slots &= ~(1U << SLOT_STENCIL);
    if (is_list && history->has_listed_pop && history->has_selected_draw_buffer)
        tracker_abandon();

    ReadKind read_kind = write_images(watch, COLOR_SLOTS | tested_slots);
    if (watch->program_generation != history->program_generation)
        sampling_clear_cache(&watch->samplers);
    watch->program_generation = history->program_generation;
    if (is_list || history->has_assembly_program)
        tracker_check_all(STORAGE_TEXTURE);
    else
        sampling_check_draw(&watch->samplers, call, read_kind);
    if (read_kind == READ_SKIPPABLE && tracker_is_skipping())
        empty_draw(watch, &call->draw);
}

void rendering_end_draw(ContextWatch *watch) {
    if (watch->is_condition_active)
        gl->EndConditionalRender();
    watch->is_condition_active = watch->drops_vertices = false;
}

static bool has_name_suffix(const GlCall *call, const char *suffix) {
    const char *name = call_get_name(call);
    return strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

// The slots that the call addresses; none if it is invalid, or clears another framebuffer.
static SlotMask get_clear_slots(const GlCall *call) {
    const ClearArguments *clear = &call->clear;
    const GLbitfield valid_bits = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    if (call->command == COMMAND_glClear)
        return clear->mask & ~valid_bits ? 0 : slot_mask_from_buffer_bits(clear->mask);
    if (clear->named && clear->name != (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return 0;
    if (clear->buffer == GL_COLOR && !has_name_suffix(call, "fi"))
        return clear->index >= 0 && clear->index < MAX_COLOR_SLOTS ? 1U << clear->index : 0;
    if (clear->index != 0)
        return 0;
    if (has_name_suffix(call, "fi"))
        return clear->buffer == GL_DEPTH_STENCIL ? 1U << SLOT_DEPTH | 1U << SLOT_STENCIL : 0;
    if (has_name_suffix(call, "fv"))
        return clear->buffer == GL_DEPTH ? 1U << SLOT_DEPTH : 0;
    return clear->buffer == GL_STENCIL && !has_name_suffix(call, "uiv") ? 1U << SLOT_STENCIL : 0;
}

// A clear reads nothing, so it can always run. It is dropped only if it is valid, and all of it is
// to be skipped.
CallAction rendering_filter_clear(ContextWatch *watch, GlCall *call) {
    const FramebufferImages *framebuffer = get_draw_images(watch);
    SlotMask slots = watch->is_selecting ? 0 : get_clear_slots(call) & framebuffer->present;
    SlotMask skipped = 0;
    SLOT_EACH (slot, slots ? framebuffer_images_select_cleared(framebuffer, slots) : 0)
        skipped |= (SlotMask)tracker_record_clear(framebuffer->images[slot]) << slot;
    return slots && skipped == slots ? CALL_DROP : CALL_FORWARD;
}

// It always runs, since its errors depend on its mask.
void rendering_check_blit(ContextWatch *watch, const GlCall *call) {
    SlotMask slots = slot_mask_from_buffer_bits(call->blit.mask);
    FramebufferImages source = framebuffer_images_query(GL_READ_FRAMEBUFFER);
    framebuffer_images_check_read(&source, slots, write_images(watch, slots));
}
