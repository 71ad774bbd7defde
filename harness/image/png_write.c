#include <isa-l/igzip_lib.h>
#include <png.h>
#include <string.h>

#include "base/file.h"
#include "base/vectors.h"
#include "image/bytes16.h"
#include "image/png_file.h"

typedef struct {
    png_structp png;
    png_infop info;
} Writer;

static void on_write(png_structp png, png_bytep data, size_t size) {
    g_string_append_len(png_get_io_ptr(png), (const char *)data, (gssize)size);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void write_small_rows(png_structp png, const Image *image) {
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, image_row(image, y)); // the last row ends the compressed stream
}

// One row under the Up filter, in the file's byte order. Above the first row are zeros.
static void subtract_row(const void *source, int y, uint8_t *restrict out) {
    const Image *image = source;
    size_t size = image_row_size(image), i = 0;
    const uint8_t *row = image_row(image, y), *above = y ? row - size : NULL;
    for (; above && i + sizeof(Bytes16) <= size; i += sizeof(Bytes16))
        *(Bytes16 *)(out + i) = *(const Bytes16 *)(row + i) - *(const Bytes16 *)(above + i);
    for (; i < size; i++)
        out[i] = (uint8_t)(row[i] - (above ? above[i] : 0));
    for (i = 0; image->bits == 16 && G_BYTE_ORDER == G_LITTLE_ENDIAN && i < size; i += 2) {
        uint8_t low = out[i];
        out[i] = out[i + 1];
        out[i + 1] = low;
    }
}

// ISA-L deflates several times as fast as zlib does at its fastest.
static void write_fast_rows(Writer writer, PngRows source, uint8_t filter) {
    enum { BATCH = 1 << 18 };
    size_t stride = png_get_rowbytes(writer.png, writer.info) + 1;
    int batch = MIN(source.height, (int)(BATCH / stride));
    g_autofree uint8_t *rows = g_malloc(stride * (size_t)batch);
    g_autofree uint8_t *compressed = g_malloc(BATCH);
    g_autofree struct isal_zstream *stream = g_new(struct isal_zstream, 1);
    isal_deflate_init(stream);
    stream->level = 0; // at 1 and 2, ISA-L 2.30 now and then lets an address change the bytes
    stream->gzip_flag = IGZIP_ZLIB;
    stream->avail_in = 0;
    for (int y = 0; stream->internal_state.state != ZSTATE_END;) {
        if (stream->avail_in == 0) {
            stream->next_in = rows;
            for (int i = 0; i < batch && y < source.height;
                 i++, stream->avail_in += (uint32_t)stride) {
                rows[stream->avail_in] = filter;
                source.fill(source.data, y++, rows + stream->avail_in + 1);
            }
            stream->end_of_stream = y == source.height;
        }
        stream->next_out = compressed;
        stream->avail_out = BATCH;
        if (isal_deflate(stream) != COMP_OK)
            g_error("ISA-L failed to deflate");
        if (stream->avail_out < BATCH)
            png_write_chunk(writer.png, (png_const_bytep) "IDAT", compressed,
                            BATCH - stream->avail_out);
    }
    vectors_release();
}

// Without a palette, the pixels are RGBA.
static Writer begin_file(PngRows rows, int bits, const PngPalette *palette) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, g_string_new(NULL), on_write, on_flush);
    png_set_IHDR(png, info, (png_uint_32)rows.width, (png_uint_32)rows.height, bits,
                 palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (palette)
        png_set_PLTE(png, info, (png_const_colorp)palette->colors, palette->size);
    png_write_info(png, info);
    return (Writer){png, info};
}

static GBytes *end_file(Writer writer) {
    GString *out = png_get_io_ptr(writer.png);
    png_write_chunk(writer.png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&writer.png, &writer.info);
    return g_string_free_to_bytes(out);
}

GBytes *png_encode(const Image *image, PngEffort effort) {
    PngRows rows = {image->width, image->height, subtract_row, image};
    Writer writer = begin_file(rows, image->bits, NULL);
    if (effort == PNG_FAST)
        write_fast_rows(writer, rows, PNG_FILTER_VALUE_UP);
    else
        write_small_rows(writer.png, image);
    return end_file(writer);
}

GBytes *png_encode_indexed(PngRows rows, const PngPalette *palette) {
    Writer writer = begin_file(rows, 8, palette);
    write_fast_rows(writer, rows, PNG_FILTER_VALUE_NONE);
    return end_file(writer);
}

bool png_save(const char *path, const Image *image, GError **error) {
    g_autoptr(GBytes) bytes = png_encode(image, PNG_FAST);
    return file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
