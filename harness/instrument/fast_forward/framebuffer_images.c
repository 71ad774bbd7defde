#include "instrument/fast_forward/framebuffer_images.h"

#include "instrument/attachment.h"
#include "instrument/context_state.h"

static Aspect get_aspect(SlotMask slot) {
    return slot == SLOT_DEPTH ? ASPECT_DEPTH : slot == SLOT_STENCIL ? ASPECT_STENCIL : ASPECT_COLOR;
}

static void set_slot(FramebufferImages *framebuffer, SlotMask slot, Storage *storage) {
    framebuffer->images[slot] = &storage->images[get_aspect(slot)];
    framebuffer->present |= 1U << slot;
}

// NULL if nothing is attached.
static Storage *find_attached_storage(GLenum target, GLenum attachment) {
    GLint type =
        attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE)
        return NULL;
    GLint name =
        attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    return tracker_find_storage(type == GL_TEXTURE ? STORAGE_TEXTURE : STORAGE_RENDERBUFFER,
                                (GLuint)name, true);
}

static bool is_tracked_subimage(Storage *texture, GLenum target, GLenum attachment) {
    if (attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_LAYERED))
        return false;
    GLint level =
        attachment_get_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    GLint face = attachment_get_parameter(target, attachment,
                                          GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    GLint layer = face ? face
                       : attachment_get_parameter(target, attachment,
                                                  GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    if (!texture->has_subimage) {
        texture->has_subimage = true;
        texture->level = level;
        texture->layer = layer;
    }
    return texture->level == level && texture->layer == layer;
}

static void add_attachment(FramebufferImages *framebuffer, SlotMask slot, GLenum target,
                           GLenum attachment) {
    Storage *storage = attachment ? find_attached_storage(target, attachment) : NULL;
    if (!storage)
        return;
    set_slot(framebuffer, slot, storage);
    if (storage->kind == STORAGE_TEXTURE && !is_tracked_subimage(storage, target, attachment))
        framebuffer->untracked |= 1U << slot;
}

static int count_color_slots(GLenum target) {
    GLint count = target == GL_READ_FRAMEBUFFER ? 1 : gl_get_integer(GL_MAX_DRAW_BUFFERS);
    if (count <= MAX_COLOR_SLOTS)
        return count;
    tracker_abandon();
    return 0;
}

static GLenum get_color_buffer(GLenum target, SlotMask slot) {
    return (GLenum)gl_get_integer(target == GL_READ_FRAMEBUFFER ? GL_READ_BUFFER
                                                                : GL_DRAW_BUFFER0 + slot);
}

static void add_surface(FramebufferImages *framebuffer, GLenum target) {
    const FastForwardHost *host = tracker_get_host();
    Storage *surface = tracker_find_storage(
        STORAGE_SURFACE,
        target == GL_READ_FRAMEBUFFER ? host->get_read_surface() : host->get_draw_surface(), true);
    // A driver may give each context its own depth and multisample buffers, so a clear in one
    // context says nothing about another's.
    if (surface->last_context != current_context)
        tracker_check_storage_read(surface, READ_EXACT);
    surface->last_context = current_context;

    for (int slot = count_color_slots(target) - 1; slot >= 0; slot--) {
        GLenum buffer = get_color_buffer(target, (SlotMask)slot);
        if (buffer == GL_BACK || buffer == GL_BACK_LEFT)
            set_slot(framebuffer, (SlotMask)slot, surface);
        else if (buffer != GL_NONE)
            tracker_abandon(); // the front buffer holds earlier frames
    }
    if (attachment_get_parameter(target, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
        set_slot(framebuffer, SLOT_DEPTH, surface);
    if (attachment_get_parameter(target, GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
        set_slot(framebuffer, SLOT_STENCIL, surface);
}

FramebufferImages framebuffer_images_query(GLenum target) {
    FramebufferImages framebuffer = {0};
    instrument_begin_error_scope();
    if (!gl_has_version(30, 30)) {
        tracker_abandon();
    } else if (gl_get_integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                            : GL_DRAW_FRAMEBUFFER_BINDING)) {
        for (int slot = count_color_slots(target) - 1; slot >= 0; slot--)
            add_attachment(&framebuffer, (SlotMask)slot, target,
                           get_color_buffer(target, (SlotMask)slot));
        add_attachment(&framebuffer, SLOT_DEPTH, target, GL_DEPTH_ATTACHMENT);
        add_attachment(&framebuffer, SLOT_STENCIL, target, GL_STENCIL_ATTACHMENT);
    } else {
        add_surface(&framebuffer, target);
    }
    instrument_end_error_scope();
    return framebuffer;
}

// A clear covers only the area that all attachments have in common.
static bool has_equal_attachment_sizes(void) {
    GLint color_count = gl_get_integer(GL_MAX_COLOR_ATTACHMENTS), width = 0, height = 0;
    for (GLint i = 0; i < color_count + 2; i++) {
        GLenum attachment = i < color_count    ? GL_COLOR_ATTACHMENT0 + (GLenum)i
                            : i == color_count ? GL_DEPTH_ATTACHMENT
                                               : GL_STENCIL_ATTACHMENT;
        const Storage *storage = find_attached_storage(GL_DRAW_FRAMEBUFFER, attachment);
        if (!storage)
            continue;
        if (storage->is_deleted)
            return false;
        ImageSize size = attachment_query_size(GL_DRAW_FRAMEBUFFER, attachment);
        if (size.width == 0 || (width && (size.width != width || size.height != height)))
            return false;
        width = size.width;
        height = size.height;
    }
    return true;
}

static bool is_unmasked(SlotMask slot) {
    if (slot == SLOT_DEPTH)
        return gl_get_integer(GL_DEPTH_WRITEMASK);
    if (slot == SLOT_STENCIL) // no driver has more than 8 stencil bits
        return (gl_get_integer(GL_STENCIL_WRITEMASK) & UINT8_MAX) == UINT8_MAX;
    GLboolean mask[4] = {0};
    if (gl_has_version(30, 32))
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, slot, mask);
    else if (slot == 0)
        gl->GetBooleanv(GL_COLOR_WRITEMASK, mask);
    return mask[0] && mask[1] && mask[2] && mask[3];
}

SlotMask framebuffer_images_select_cleared(const FramebufferImages *framebuffer, SlotMask slots) {
    SlotMask cleared = 0;
    instrument_begin_error_scope();
    if (!gl->IsEnabled(GL_SCISSOR_TEST) && !gl->IsEnabled(GL_RASTERIZER_DISCARD) &&
        gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
        (!gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) || has_equal_attachment_sizes()))
        SLOT_EACH (slot, slots & framebuffer->present & ~framebuffer->untracked)
            cleared |= (SlotMask)is_unmasked(slot) << slot;
    instrument_end_error_scope();
    return cleared;
}

void framebuffer_images_check_read(const FramebufferImages *framebuffer, SlotMask slots,
                                   ReadKind read_kind) {
    SLOT_EACH (slot, slots & framebuffer->present)
        tracker_check_read(framebuffer->images[slot], read_kind);
}

SlotMask slot_mask_from_buffer_bits(GLbitfield bits) {
    return (bits & GL_COLOR_BUFFER_BIT ? COLOR_SLOTS : 0) |
           (bits & GL_DEPTH_BUFFER_BIT ? 1U << SLOT_DEPTH : 0) |
           (bits & GL_STENCIL_BUFFER_BIT ? 1U << SLOT_STENCIL : 0);
}
