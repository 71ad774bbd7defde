// Follows each context's commands, and checks those that read images without drawing.
#include <stdlib.h>

#include "instrument/context_state.h"
#include "instrument/fast_forward/command_roles.h"
#include "instrument/fast_forward/rendering.h"
#include "instrument/memory.h"

// Of extensions that glad's header leaves out. The first reads depth without the depth test, and
// the second cancels clears.
enum { CAPABILITY_DEPTH_BOUNDS_TEST = 0x8890, CAPABILITY_BLACKHOLE_RENDER = 0x83FC };

static GLuint get_argument(const GlCall *call, int index) {
    return (GLuint)call->arguments[index].integer;
}

static void track_enable(ProcessHistory *history, const EnableArguments *enable) {
    if (!enable->enabled)
        return;
    if (enable->capability == GL_DEPTH_TEST)
        history->tested_slots |= 1U << SLOT_DEPTH;
    else if (enable->capability == GL_STENCIL_TEST)
        history->tested_slots |= 1U << SLOT_STENCIL;
    else if (enable->capability == CAPABILITY_DEPTH_BOUNDS_TEST ||
             enable->capability == CAPABILITY_BLACKHOLE_RENDER)
        tracker_abandon();
}

// A query whose glBeginQuery() has failed counts as active, which only prevents skipping.
static void track_query(ContextWatch *watch, const GlCall *call) {
    watch->history->has_used_queries = true;
    bool begins = call->operation == OPERATION_BEGIN_QUERY;
    bool is_boundary = begins || call->operation == OPERATION_END_QUERY;
    // The observer's own query would shift the names of the application's.
    if (watch->history->has_empty_query || (is_boundary && call->query.index != 0) ||
        watch->active_query_count == (int)ARRAY_LENGTH(watch->active_query_targets)) {
        tracker_abandon();
        return;
    }
    if (!is_boundary)
        return;
    GLenum *targets = watch->active_query_targets;
    for (int i = 0; i < watch->active_query_count; i++)
        if (targets[i] == call->query.target)
            targets[i] = targets[--watch->active_query_count];
    if (begins)
        targets[watch->active_query_count++] = call->query.target;
}

static void track_deletion(const GlCall *call, StorageKind kind) {
    const GLuint *names = call->arguments[1].pointer;
    for (GLint i = 0; names && i < (GLint)call->arguments[0].integer; i++) {
        Storage *storage = tracker_find_storage(kind, names[i], false);
        if (storage)
            storage->is_deleted = true;
    }
}

// An attached object has a record, so that its deletion is noticed.
static void track_attachment(StorageKind kind, GLuint name) {
    if (name)
        tracker_find_storage(kind, name, true);
}

static void check_texture_write(const ProcessHistory *history) {
    if (history->has_automatic_mipmaps) // they are computed from the whole base level
        tracker_check_all(STORAGE_TEXTURE);
}

static void check_framebuffer_read(void) {
    FramebufferImages source = framebuffer_images_query(GL_READ_FRAMEBUFFER);
    framebuffer_images_check_read(&source, ALL_SLOTS, READ_EXACT);
}

// A draw reads only the images that were checked when its list was called, or at its glBegin().
static void track_recorded_draw(ContextWatch *watch, const GlCall *call) {
    bool begins = call->draw.source == DRAW_IMMEDIATE;
    if (current_context->inside_primitive || (begins && watch->is_listed_primitive_open))
        tracker_abandon();
    watch->is_listed_primitive_open |= begins;
}

// Nothing can be checked between glBegin() and glEnd(), so a list must hold both or neither.
static void track_primitive_end(ContextWatch *watch) {
    if (!watch->is_listed_primitive_open)
        tracker_abandon();
    watch->is_listed_primitive_open = false;
}

static void track_list_boundary(const ContextWatch *watch, const GlCall *call) {
    if (watch->is_listed_primitive_open)
        tracker_abandon();
    if (call->command == COMMAND_glNewList && get_argument(call, 1) != GL_COMPILE)
        tracker_check_all(STORAGE_ANY);
}

// Returns false if the role is not one of those that a display list may hold.
static bool handle_listable_command(ContextWatch *watch, GlCall *call, CommandRole role) {
    ProcessHistory *history = watch->history;
    switch (role) {
    case ROLE_LISTABLE_DRAW:
        if (call->recorded)
            track_recorded_draw(watch, call);
        else
            rendering_begin_draw(watch, call);
        return true;
    case ROLE_END_PRIMITIVE:
        if (call->recorded)
            track_primitive_end(watch);
        return true;
    case ROLE_RASTER_POSITION:
        tracker_check_all(STORAGE_TEXTURE);
        return true;
    case ROLE_ENABLE:
        track_enable(history, &call->enable);
        return true;
    case ROLE_POP_ATTRIBUTES:
        history->has_listed_pop |= call->recorded;
        history->framebuffer_generation += history->has_selected_draw_buffer;
        return true;
    case ROLE_TEXTURE_PARAMETER: // direct state access has one more argument before the name
        history->has_automatic_mipmaps |= get_argument(call, 1) == GL_GENERATE_MIPMAP ||
                                          get_argument(call, 2) == GL_GENERATE_MIPMAP;
        return true;
    default:
        return false;
    }
}

static void handle_framebuffer_change(ProcessHistory *history, const GlCall *call,
                                      CommandRole role) {
    history->framebuffer_generation++;
    if (role == ROLE_ATTACH_TEXTURE || role == ROLE_ATTACH_TEXTURE_FACE)
        track_attachment(STORAGE_TEXTURE, get_argument(call, role == ROLE_ATTACH_TEXTURE ? 2 : 3));
    else if (role == ROLE_ATTACH_RENDERBUFFER)
        track_attachment(STORAGE_RENDERBUFFER, get_argument(call, 3));
    else if (role == ROLE_DELETE_TEXTURES || role == ROLE_DELETE_RENDERBUFFERS)
        track_deletion(call, role == ROLE_DELETE_TEXTURES ? STORAGE_TEXTURE : STORAGE_RENDERBUFFER);
    else if (role == ROLE_SELECT_DRAW_BUFFER)
        history->has_selected_draw_buffer |=
            call->command != COMMAND_glDrawBuffer || get_argument(call, 0) != GL_BACK;
}

static CallAction handle_immediate_command(ContextWatch *watch, GlCall *call, CommandRole role) {
    switch (role) {
    case ROLE_DRAW:
        rendering_begin_draw(watch, call);
        break;
    case ROLE_CLEAR:
        return rendering_filter_clear(watch, call);
    case ROLE_BLIT:
        rendering_check_blit(watch, call);
        break;
    case ROLE_READ_FRAMEBUFFER:
        check_framebuffer_read();
        check_texture_write(watch->history);
        break;
    case ROLE_READ_ANY_IMAGE: // the queries notice a front buffer
        check_framebuffer_read();
        tracker_check_all(STORAGE_ANY);
        break;
    case ROLE_READ_OBJECT:
        tracker_check_all(STORAGE_TEXTURE | STORAGE_RENDERBUFFER);
        break;
    case ROLE_TEXTURE_UPLOAD:
        check_texture_write(watch->history);
        break;
    case ROLE_BIND_INDEXED_BUFFER: // shaders can write to every other kind
        if (get_argument(call, 0) != GL_UNIFORM_BUFFER &&
            get_argument(call, 0) != GL_TRANSFORM_FEEDBACK_BUFFER)
            tracker_abandon();
        break;
    case ROLE_ATTACH_TEXTURE:
    case ROLE_ATTACH_TEXTURE_FACE:
    case ROLE_ATTACH_RENDERBUFFER:
    case ROLE_DELETE_TEXTURES:
    case ROLE_DELETE_RENDERBUFFERS:
    case ROLE_SELECT_DRAW_BUFFER:
    case ROLE_CHANGE_FRAMEBUFFER:
        handle_framebuffer_change(watch->history, call, role);
        break;
    case ROLE_LINK:
        watch->history->program_generation++;
        break;
    case ROLE_ASSEMBLY_PROGRAM:
        watch->history->has_assembly_program = true;
        break;
    case ROLE_QUERY:
        track_query(watch, call);
        break;
    case ROLE_FEEDBACK:
        watch->has_active_feedback = call->operation == OPERATION_BEGIN_FEEDBACK;
        break;
    case ROLE_RENDER_MODE:
        watch->is_selecting = get_argument(call, 0) != GL_RENDER;
        break;
    case ROLE_DISPLAY_LIST:
        track_list_boundary(watch, call);
        break;
    default:
        tracker_abandon();
    }
    return CALL_FORWARD;
}

static CallAction filter_call(void *data, GlCall *call) {
    ContextWatch *watch = data;
    CommandRole role = command_roles_find(call);
    if (role == ROLE_VERTEX)
        return watch->drops_vertices ? CALL_DROP : CALL_FORWARD;
    if (role == ROLE_HARMLESS ||
        (role == ROLE_END_PRIMITIVE && current_context->inside_primitive) || !tracker_lock())
        return CALL_FORWARD;
    // Another context may have used the same surface or framebuffer.
    watch->history->framebuffer_generation += watch->history->last_watch != watch;
    watch->history->last_watch = watch;
    CallAction action = CALL_FORWARD;
    if (!handle_listable_command(watch, call, role)) {
        if (call->recorded)
            tracker_abandon();
        else
            action = handle_immediate_command(watch, call, role);
    }
    tracker_unlock(call_get_name(call));
    return action;
}

static void finish_call(void *watch, GlCall *call) {
    if (call->operation == OPERATION_DRAW && !call->recorded)
        rendering_end_draw(watch);
}

static Observer *create_observer(void *history) {
    ContextWatch *watch = memory_allocate(1, sizeof *watch);
    watch->observer = (Observer){command_roles_observed_operations, filter_call, finish_call,
                                 .data = watch, .observes_recorded_calls = true};
    watch->history = history;
    return &watch->observer;
}

static void destroy_observer(Observer *observer) {
    ContextWatch *watch = observer->data;
    sampling_clear_cache(&watch->samplers);
    free(watch);
}

void fast_forward_start(const FastForwardHost *host) {
    static ProcessHistory history = {.framebuffer_generation = 1};
    static const ObserverFactory factory = {create_observer, destroy_observer, &history};
    tracker_start(host);
    instrument_add_factory(&factory);
}
