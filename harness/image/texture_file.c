#include "image/texture_file.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// These need <stdio.h> before them.
#include <jerror.h>
#include <jpeglib.h>

#include "base/file.h"
#include "image/png_file.h"

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf error_jump;
    const char *name;
    GError **error;
    Image *image;
} Reader;

static void on_error(j_common_ptr jpeg) {
    Reader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(reader->error, "%s: invalid JPEG: %s", reader->name, message);
    longjmp(reader->error_jump, 1);
}

// libjpeg only warns of lost data, and fills in grey.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static bool read_jpeg(Reader *reader, const void *data, size_t size) {
    j_decompress_ptr jpeg = &reader->jpeg;
    if (setjmp(reader->error_jump))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, data, size);
    jpeg_read_header(jpeg, true);
    if (jpeg->image_width > IMAGE_MAX_SIDE || jpeg->image_height > IMAGE_MAX_SIDE)
        return FAIL(reader->error, "%s: %ux%u exceeds the limit of %d pixels a side", reader->name,
                    jpeg->image_width, jpeg->image_height, IMAGE_MAX_SIDE);
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW; // in integers, so the same on every CPU
    jpeg_start_decompress(jpeg);
    reader->image = image_new((int)jpeg->output_width, (int)jpeg->output_height, 8);
    for (int y = 0; y < reader->image->height; y++)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){image_row(reader->image, y)}, 1);
    return true;
}

Image *texture_file_decode(const void *data, size_t size, const char *name, GError **error) {
    if (size < 2 || memcmp(data, "\xff\xd8", 2) != 0)
        return png_decode_default_image(data, size, name, error);
    Reader reader = {.name = name, .error = error};
    reader.jpeg.err = jpeg_std_error(&reader.handlers);
    reader.jpeg.client_data = &reader;
    reader.handlers.error_exit = on_error;
    reader.handlers.emit_message = on_message;
    if (!read_jpeg(&reader, data, size))
        g_clear_pointer(&reader.image, image_free);
    jpeg_destroy_decompress(&reader.jpeg);
    return reader.image;
}

Image *texture_file_load(const char *path, GError **error) {
    size_t size = 0;
    g_autofree char *data = file_read(path, FILE_LIMIT_BINARY, &size, error);
    return data ? texture_file_decode(data, size, path, error) : NULL;
}
