#include "instrument/experiment/framebuffer_substitute.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/work.h"

enum { MAX_COLOR_ATTACHMENTS = 8 };

// These two have no padding, so that memcmp() compares them.
typedef struct {
    GLint type, name, level, face, layer;
} Attachment;

typedef struct {
    Attachment colors[MAX_COLOR_ATTACHMENTS]; // by draw buffer
    Attachment depth, stencil;
} FramebufferLayout;

typedef struct FramebufferEntry {
    FramebufferLayout layout;
    GLuint substitute_name; // 0 if the substitute is incomplete
} FramebufferEntry;

struct FramebufferSubstitute {
    Observer observer;
    FramebufferCache *cache;
    bool is_resolved; // the two names are valid, and the substitute is bound if there is one
    GLuint original_name, substitute_name;
};

static GLint get_attachment_parameter(GLenum point, GLenum name) {
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point, name, &value);
    return value;
}

// False for a layered or an integer attachment, which a 2D RGBA8 image cannot replace.
static bool read_attachment(GLenum point, bool is_color, Attachment *attachment) {
    if (point != GL_NONE)
        attachment->type = get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (attachment->type == GL_NONE)
        return true;
    attachment->name = get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (attachment->type == GL_TEXTURE) {
        attachment->level =
            get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        attachment->face =
            get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
        attachment->layer =
            get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
        if (get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED))
            return false;
    }
    GLint component_type =
        is_color ? get_attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) : 0;
    return component_type != GL_INT && component_type != GL_UNSIGNED_INT;
}

static GLint get_image_parameter(const Attachment *attachment, GLenum texture_parameter,
                                 GLenum renderbuffer_parameter) {
    GLint value = 0;
    GLuint name = (GLuint)attachment->name;
    if (attachment->type == GL_TEXTURE)
        gl->GetTextureLevelParameteriv(name, attachment->level, texture_parameter, &value);
    else
        gl->GetNamedRenderbufferParameteriv(name, renderbuffer_parameter, &value);
    return value;
}

static void attach_original_image(GLuint framebuffer, GLenum point, const Attachment *attachment) {
    GLuint name = (GLuint)attachment->name;
    GLint layer =
        attachment->face ? attachment->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X : attachment->layer;
    if (attachment->type == GL_RENDERBUFFER)
        gl->NamedFramebufferRenderbuffer(framebuffer, point, GL_RENDERBUFFER, name);
    else if (attachment->type == GL_TEXTURE && (attachment->face || attachment->layer))
        gl->NamedFramebufferTextureLayer(framebuffer, point, name, attachment->level, layer);
    else if (attachment->type == GL_TEXTURE)
        gl->NamedFramebufferTexture(framebuffer, point, name, attachment->level);
}

static GLuint create_substitute(const FramebufferLayout *layout) {
    instrument_begin_error_scope();
    GLuint framebuffer = 0;
    gl->CreateFramebuffers(1, &framebuffer);
    GLenum draw_buffers[MAX_COLOR_ATTACHMENTS] = {GL_NONE};
    for (GLenum i = 0; i < MAX_COLOR_ATTACHMENTS; i++) {
        const Attachment *color = &layout->colors[i];
        if (color->type == GL_NONE)
            continue;
        GLuint image = 0;
        gl->CreateRenderbuffers(1, &image);
        gl->NamedRenderbufferStorageMultisample(
            image, get_image_parameter(color, GL_TEXTURE_SAMPLES, GL_RENDERBUFFER_SAMPLES),
            GL_RGBA8, get_image_parameter(color, GL_TEXTURE_WIDTH, GL_RENDERBUFFER_WIDTH),
            get_image_parameter(color, GL_TEXTURE_HEIGHT, GL_RENDERBUFFER_HEIGHT));
        draw_buffers[i] = GL_COLOR_ATTACHMENT0 + i;
        gl->NamedFramebufferRenderbuffer(framebuffer, draw_buffers[i], GL_RENDERBUFFER, image);
    }
    gl->NamedFramebufferDrawBuffers(framebuffer, MAX_COLOR_ATTACHMENTS, draw_buffers);
    attach_original_image(framebuffer, GL_DEPTH_ATTACHMENT, &layout->depth);
    attach_original_image(framebuffer, GL_STENCIL_ATTACHMENT, &layout->stencil);
    GLenum status = gl->CheckNamedFramebufferStatus(framebuffer, GL_DRAW_FRAMEBUFFER);
    bool has_error = instrument_end_error_scope() != GL_NO_ERROR;
    return status == GL_FRAMEBUFFER_COMPLETE && !has_error ? framebuffer : 0;
}

// For the bound draw framebuffer. Returns 0 if it has no substitute.
static GLuint find_substitute(FramebufferCache *cache) {
    FramebufferLayout layout = {0};
    bool is_replaceable = read_attachment(GL_DEPTH_ATTACHMENT, false, &layout.depth) &&
                          read_attachment(GL_STENCIL_ATTACHMENT, false, &layout.stencil);
    for (GLenum i = 0; is_replaceable && i < MAX_COLOR_ATTACHMENTS; i++)
        is_replaceable =
            read_attachment((GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i), true, &layout.colors[i]);
    if (!is_replaceable)
        return 0;
    for (size_t i = 0; i < cache->entry_count; i++)
        if (memcmp(&cache->entries[i].layout, &layout, sizeof layout) == 0)
            return cache->entries[i].substitute_name;
    cache->entries = memory_grow_array(cache->entries, cache->entry_count, sizeof *cache->entries);
    cache->entries[cache->entry_count] = (FramebufferEntry){layout, create_substitute(&layout)};
    return cache->entries[cache->entry_count++].substitute_name;
}

void framebuffer_cache_clear(FramebufferCache *cache) {
    free(cache->entries);
    *cache = (FramebufferCache){0};
}

static void bind_substitute(FramebufferSubstitute *substitute) {
    if (substitute->is_resolved || !gl_get_capabilities()->direct_state_access)
        return;
    substitute->is_resolved = true;
    substitute->original_name = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    substitute->substitute_name =
        substitute->original_name ? find_substitute(substitute->cache) : 0;
    if (substitute->substitute_name)
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, substitute->substitute_name);
}

static void bind_original(FramebufferSubstitute *substitute) {
    if (substitute->is_resolved && substitute->substitute_name)
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, substitute->original_name);
    substitute->is_resolved = false;
}

static bool depends_on_color_attachments(GLenum name) {
    return name == GL_DRAW_BUFFER || (name >= GL_DRAW_BUFFER0 && name <= GL_DRAW_BUFFER15) ||
           (name >= GL_RED_BITS && name <= GL_ALPHA_BITS);
}

static CallAction redirect_call(void *data, GlCall *call) {
    FramebufferSubstitute *substitute = data;
    if (call->operation == OPERATION_DRAW || call->operation == OPERATION_CLEAR) {
        bind_substitute(substitute);
    } else if (call->operation != OPERATION_GET_STATE ||
               depends_on_color_attachments(call->get_state.name)) {
        bind_original(substitute);
    } else if (call->get_state.name == GL_DRAW_FRAMEBUFFER_BINDING && substitute->is_resolved) {
        call_answer_query(call, &(GLint){(GLint)substitute->original_name}, 1);
        return CALL_DROP;
    }
    return CALL_FORWARD;
}

static void handle_pass(void *data, const PassEvent *event) {
    if (event->boundary == PASS_BEGIN)
        bind_original(data);
}

FramebufferSubstitute *framebuffer_substitute_attach(FramebufferCache *cache) {
    // The attribute stack holds the draw buffers.
    const OperationSet operations = RENDERING_OPERATIONS | OPERATION_BIT(READBACK) |
                                    OPERATION_BIT(COPY) | OPERATION_BIT(BIND_FRAMEBUFFER) |
                                    OPERATION_BIT(FRAMEBUFFER_STATE) |
                                    OPERATION_BIT(FRAMEBUFFER_ACCESS) |
                                    OPERATION_BIT(ATTRIBUTE_STACK) | OPERATION_BIT(GET_STATE);
    FramebufferSubstitute *substitute = memory_allocate(1, sizeof *substitute);
    substitute->observer =
        (Observer){operations, redirect_call, .on_pass = handle_pass, .data = substitute};
    substitute->cache = cache;
    instrument_attach_observer(&substitute->observer);
    return substitute;
}

void framebuffer_substitute_detach(FramebufferSubstitute *substitute) {
    instrument_detach_observer(&substitute->observer);
    bind_original(substitute);
    free(substitute);
}
