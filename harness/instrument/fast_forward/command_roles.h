// What each GL command means for stale images. Internal.
#pragma once

#include "instrument/call.h"

typedef enum {
    ROLE_UNSAFE = 1, // unknown, or may reveal an image by a path that is not tracked
    ROLE_HARMLESS,   // reads no image, and changes no state that the observer keeps

    // A display list may hold these.
    ROLE_VERTEX,
    ROLE_END_PRIMITIVE,
    ROLE_LISTABLE_DRAW,
    ROLE_RASTER_POSITION, // runs the vertex shader
    ROLE_ENABLE,
    ROLE_POP_ATTRIBUTES,
    ROLE_TEXTURE_PARAMETER,

    ROLE_DRAW,
    ROLE_CLEAR,
    ROLE_BLIT,
    ROLE_READ_FRAMEBUFFER,
    ROLE_READ_ANY_IMAGE,
    ROLE_READ_OBJECT, // a texture or a renderbuffer
    ROLE_TEXTURE_UPLOAD,
    ROLE_BIND_INDEXED_BUFFER,
    ROLE_ATTACH_TEXTURE,      // the third argument
    ROLE_ATTACH_TEXTURE_FACE, // the fourth
    ROLE_ATTACH_RENDERBUFFER,
    ROLE_DELETE_TEXTURES,
    ROLE_DELETE_RENDERBUFFERS,
    ROLE_SELECT_DRAW_BUFFER,
    ROLE_CHANGE_FRAMEBUFFER,
    ROLE_LINK,
    ROLE_ASSEMBLY_PROGRAM,
    ROLE_QUERY,
    ROLE_FEEDBACK,
    ROLE_RENDER_MODE,
    ROLE_DISPLAY_LIST,
} CommandRole;

CommandRole command_roles_find(const GlCall *call);

// The commands of every other operation are harmless, and have no role.
extern const OperationSet command_roles_observed_operations;
