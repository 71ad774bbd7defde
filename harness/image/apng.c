// Chunk layouts: Portable Network Graphics Specification (Third Edition), section 11.3.6.
#include "image/apng.h"

#include <isa-l/crc.h>
#include <string.h>

#include "base/file.h"
#include "image/png_file.h"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12,
    IHDR_SIZE = 13,
    ACTL_SIZE = 8,
    FCTL_SIZE = 26,
    SEQUENCE_NUMBER_SIZE = 4,
};

typedef struct {
    const uint8_t *file;
    GPtrArray *properties;
    GByteArray *color_chunks; // PLTE and tRNS, which every frame shares
    GByteArray *frame_png;    // the current frame as a still PNG; empty for the default image
    bool after_default_image;
    int frame_count;
} Parser;

static uint32_t read_uint32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_BE(value);
}

static void append_uint32(GByteArray *png, uint32_t value) {
    value = GUINT32_TO_BE(value);
    g_byte_array_append(png, (const uint8_t *)&value, sizeof value);
}

static void append_chunk(GByteArray *png, const char *type, const uint8_t *data, uint32_t size) {
    append_uint32(png, size);
    guint type_offset = png->len;
    g_byte_array_append(png, (const uint8_t *)type, 4);
    g_byte_array_append(png, data, size);
    append_uint32(png, crc32_gzip_refl(0, png->data + type_offset, png->len - type_offset));
}

static bool end_frame(Parser *parser, GError **error) {
    if (parser->frame_png->len == 0)
        return true;
    append_chunk(parser->frame_png, "IEND", NULL, 0);
    g_autofree char *name = g_strdup_printf("frame %d", parser->frame_count - 1);
    g_autoptr(Image) image =
        png_decode(parser->frame_png->data, parser->frame_png->len, name, error);
    g_byte_array_set_size(parser->frame_png, 0);
    if (image)
        g_ptr_array_add(parser->properties,
                        g_strdup_printf("%s pixel digest %s", name, image_digest(image).hex));
    return image != NULL;
}

static void begin_frame(Parser *parser, const uint8_t *control) {
    int index = parser->frame_count++;
    int delay_numerator = control[20] << 8 | control[21];
    int delay_denominator = control[22] << 8 | control[23];
    double delay = (double)delay_numerator / (delay_denominator ? delay_denominator : 100);
    g_ptr_array_add(parser->properties, g_strdup_printf("frame %d delay %.12g s", index, delay));
    g_ptr_array_add(parser->properties,
                    g_strdup_printf("frame %d region %ux%u at %u,%u, dispose_op %d, blend_op %d",
                                    index, read_uint32(control + 4), read_uint32(control + 8),
                                    read_uint32(control + 12), read_uint32(control + 16),
                                    control[24], control[25]));
    if (!parser->after_default_image) {
        g_ptr_array_add(parser->properties,
                        g_strdup_printf("the default image as frame %d", index));
        return;
    }
    uint8_t header[IHDR_SIZE];
    memcpy(header, parser->file + SIGNATURE_SIZE + 8, IHDR_SIZE);
    memcpy(header, control + 4, 8); // width and height
    g_byte_array_append(parser->frame_png, parser->file, SIGNATURE_SIZE);
    append_chunk(parser->frame_png, "IHDR", header, IHDR_SIZE);
    g_byte_array_append(parser->frame_png, parser->color_chunks->data, parser->color_chunks->len);
}

static bool parse_chunk(Parser *parser, const char *type, const uint8_t *data, uint32_t size,
                        GError **error) {
    if (g_str_equal(type, "IDAT")) {
        parser->after_default_image = true;
    } else if (g_str_equal(type, "PLTE") || g_str_equal(type, "tRNS")) {
        append_chunk(parser->color_chunks, type, data, size);
    } else if (g_str_equal(type, "acTL") && size == ACTL_SIZE) {
        g_ptr_array_add(parser->properties, g_strdup_printf("frame count %u", read_uint32(data)));
        g_ptr_array_add(parser->properties,
                        g_strdup_printf("play count %u", read_uint32(data + 4)));
    } else if (g_str_equal(type, "fcTL") && size == FCTL_SIZE) {
        if (!end_frame(parser, error))
            return false;
        begin_frame(parser, data);
    } else if (g_str_equal(type, "fdAT") && size >= SEQUENCE_NUMBER_SIZE &&
               parser->frame_png->len > 0) {
        append_chunk(parser->frame_png, "IDAT", data + SEQUENCE_NUMBER_SIZE,
                     size - SEQUENCE_NUMBER_SIZE);
    } else if (png_is_animation_chunk(type)) {
        return FAIL(error, "its %s chunk is misplaced or of the wrong size", type);
    }
    return true;
}

static bool parse_chunks(Parser *parser, size_t file_size, GError **error) {
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_OVERHEAD <= file_size;) {
        const uint8_t *chunk = parser->file + offset;
        uint32_t size = read_uint32(chunk);
        char type[5] = "";
        memcpy(type, chunk + 4, 4);
        if (size > file_size - offset - CHUNK_OVERHEAD ||
            (offset == SIGNATURE_SIZE && size != IHDR_SIZE))
            break;
        if (g_str_equal(type, "IEND"))
            return end_frame(parser, error);
        if (!parse_chunk(parser, type, chunk + 8, size, error))
            return false;
        offset += (size_t)size + CHUNK_OVERHEAD;
    }
    return FAIL(error, "the file is truncated");
}

GPtrArray *apng_list_properties(const char *path, GError **error) {
    size_t size = 0;
    g_autofree char *file = file_read(path, FILE_LIMIT_BINARY, &size, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) properties = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GByteArray) color_chunks = g_byte_array_new();
    g_autoptr(GByteArray) frame_png = g_byte_array_new();
    Parser parser = {.file = (const uint8_t *)file,
                     .properties = properties,
                     .color_chunks = color_chunks,
                     .frame_png = frame_png};
    if (parse_chunks(&parser, size, error))
        return g_steal_pointer(&properties);
    g_prefix_error(error, "%s: this animated PNG cannot be read: ", path);
    return NULL;
}
