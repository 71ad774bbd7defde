// The tracked images of the bound framebuffers. These need the tracker's lock. Internal.
#pragma once

#include "instrument/fast_forward/tracker.h"

// Colors are indexed by draw buffer. A read framebuffer has its read buffer at 0.
enum { MAX_COLOR_SLOTS = 16, SLOT_DEPTH = MAX_COLOR_SLOTS, SLOT_STENCIL, SLOT_COUNT };

// A bit for each slot.
typedef unsigned SlotMask;

enum { COLOR_SLOTS = (1 << MAX_COLOR_SLOTS) - 1, ALL_SLOTS = (1 << SLOT_COUNT) - 1 };

typedef struct {
    TrackedImage *images[SLOT_COUNT];
    SlotMask present;   // the slots that have an image
    SlotMask untracked; // those that address another part of the image's texture
} FramebufferImages;

// `target` is GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER.
FramebufferImages framebuffer_images_query(GLenum target);

// Those of `slots` whose every bit a clear of the draw framebuffer would overwrite now.
SlotMask framebuffer_images_select_cleared(const FramebufferImages *framebuffer, SlotMask slots);

void framebuffer_images_check_read(const FramebufferImages *framebuffer, SlotMask slots,
                                   ReadKind read_kind);

// The slots of GL_COLOR_BUFFER_BIT and its two relatives.
SlotMask slot_mask_from_buffer_bits(GLbitfield bits);

#define SLOT_EACH(slot, mask)                                                                      \
    for (SlotMask rest = (mask), slot; rest && (slot = (SlotMask)__builtin_ctz(rest), true);       \
         rest &= rest - 1)
