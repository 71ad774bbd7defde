#include "instrument/work.h"

#include "instrument/capabilities.h"

enum { GL_HALF_FLOAT_OES = 0x8D61 };

static uint64_t get_channel_count(GLenum format) {
    switch (format) {
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
        return 2;
    case GL_RGB:
    case GL_BGR:
    case GL_RGB_INTEGER:
    case GL_BGR_INTEGER:
        return 3;
    case GL_RGBA:
    case GL_BGRA:
    case GL_RGBA_INTEGER:
    case GL_BGRA_INTEGER:
        return 4;
    default:
        return 1;
    }
}

static uint64_t get_pixel_size(GLenum format, GLenum type) {
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return get_channel_count(format);
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * get_channel_count(format);
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
        return 4 * get_channel_count(format);
    case GL_UNSIGNED_BYTE_3_3_2:
    case GL_UNSIGNED_BYTE_2_3_3_REV:
        return 1;
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_5_6_5_REV:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV:
        return 2;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 4;
    }
}

uint64_t work_get_buffer_size(const TransferArguments *transfer) {
    GLint64 size = 0;
    GLint narrow_size = 0;
    instrument_begin_error_scope();
    if (transfer->addressing == ADDRESS_BY_NAME)
        gl->GetNamedBufferParameteri64v(transfer->name, GL_BUFFER_SIZE, &size);
    else if (gl_has_version(32, 30))
        gl->GetBufferParameteri64v(transfer->target, GL_BUFFER_SIZE, &size);
    else
        gl->GetBufferParameteriv(transfer->target, GL_BUFFER_SIZE, &narrow_size);
    instrument_end_error_scope();
    return (uint64_t)(size + narrow_size);
}

// 0 if the driver cannot tell, as before OpenGL ES 3.1.
static uint64_t get_level_parameter(const TransferArguments *transfer, GLenum name) {
    GLint value = 0;
    instrument_begin_error_scope();
    if (transfer->addressing == ADDRESS_BY_NAME) {
        gl->GetTextureLevelParameteriv(transfer->name, transfer->level, name, &value);
    } else if (transfer->addressing == ADDRESS_BY_TEXTURE_UNIT) {
        GLenum active_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
        gl->ActiveTexture(transfer->texture_unit);
        gl->GetTexLevelParameteriv(transfer->target, transfer->level, name, &value);
        gl->ActiveTexture(active_unit);
    } else if (gl_has_version(10, 31)) {
        gl->GetTexLevelParameteriv(transfer->target, transfer->level, name, &value);
    }
    instrument_end_error_scope();
    return (uint64_t)value;
}

static uint64_t get_level_texel_count(const TransferArguments *transfer) {
    return get_level_parameter(transfer, GL_TEXTURE_WIDTH) *
           get_level_parameter(transfer, GL_TEXTURE_HEIGHT) *
           get_level_parameter(transfer, GL_TEXTURE_DEPTH);
}

static uint64_t get_region_texel_count(const TransferArguments *transfer) {
    return (uint64_t)transfer->width * (uint64_t)transfer->height * (uint64_t)transfer->depth;
}

static uint64_t get_image_size(const TransferArguments *transfer, bool is_upload) {
    if (!transfer->compressed)
        return (transfer->whole_object ? get_level_texel_count(transfer)
                                       : get_region_texel_count(transfer)) *
               get_pixel_size(transfer->format, transfer->type);
    if (is_upload)
        return (uint64_t)transfer->size;
    uint64_t level_size = get_level_parameter(transfer, GL_TEXTURE_COMPRESSED_IMAGE_SIZE);
    uint64_t level_texel_count = get_level_texel_count(transfer);
    return transfer->whole_object || level_texel_count == 0
               ? level_size
               : level_size * get_region_texel_count(transfer) / level_texel_count;
}

static Work classify_transfer(const TransferArguments *transfer, bool is_upload) {
    bool is_buffer = transfer->object_type == OBJECT_BUFFER;
    bool uses_pixel_buffer =
        !is_buffer && gl_get_capabilities()->pixel_buffers &&
        gl_get_integer(is_upload ? GL_PIXEL_UNPACK_BUFFER_BINDING : GL_PIXEL_PACK_BUFFER_BINDING);
    WorkKind kind = uses_pixel_buffer ? WORK_COPY : is_upload ? WORK_UPLOAD : WORK_READBACK;
    if (transfer->allocates && !transfer->data && !uses_pixel_buffer)
        return (Work){kind, 0};
    return (Work){kind, is_buffer ? (uint64_t)transfer->size : get_image_size(transfer, is_upload)};
}

Work work_classify(const GlCall *call) {
    switch (call->operation) {
    case OPERATION_DRAW:
        return (Work){WORK_DRAW, 0};
    case OPERATION_DISPATCH:
        return (Work){WORK_DISPATCH, 0};
    case OPERATION_CLEAR:
        return (Work){WORK_CLEAR, 0};
    case OPERATION_BLIT:
        return (Work){WORK_BLIT, 0};
    case OPERATION_MIPMAP:
        return (Work){WORK_MIPMAP, 0};
    case OPERATION_COPY:
        return (Work){WORK_COPY, (uint64_t)call->transfer.size};
    default:
        return classify_transfer(&call->transfer, call->operation == OPERATION_UPLOAD);
    }
}

bool work_changes_storage(const GlCall *call) {
    const TransferArguments *transfer = &call->transfer;
    if (!(TRANSFER_OPERATIONS >> call->operation & 1) || !transfer->allocates)
        return false;
    return transfer->object_type == OBJECT_BUFFER
               ? work_get_buffer_size(transfer) != (uint64_t)transfer->size
               : get_level_texel_count(transfer) != get_region_texel_count(transfer);
}

bool work_is_partial_update(const GlCall *call) {
    const TransferArguments *transfer = &call->transfer;
    return call->operation == OPERATION_UPLOAD && !transfer->allocates &&
           (transfer->object_type == OBJECT_BUFFER ||
            (transfer->dimension_count == 2 && !transfer->compressed));
}
