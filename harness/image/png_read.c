// Reads a PNG as a stream, so that only the image itself takes memory. Decoding is most of the time
// that `compare` takes, and libpng is tied to zlib, which inflates at a third of ISA-L's speed.
#include <errno.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <string.h>

#include "base/vectors.h"
#include "image/png_file.h"
#include "image/png_rows.h"
#include "image/png_wave.h"

enum { INPUT_SIZE = 1 << 17, BATCH_SIZE = 1 << 18 };

typedef struct {
    FILE *file;
    GError **error;
    char type[5]; // of the current chunk
    uint32_t remaining_size, crc;
    PngFormat format;
    bool interlaced, animated;
    Image *image;
    struct inflate_state inflate;
    uint8_t input[INPUT_SIZE];
    uint8_t previous_row[IMAGE_MAX_SIDE * 8 + PNG_ROW_PADDING];
    uint8_t batch[BATCH_SIZE + PNG_ROW_PADDING];
} Reader;

static uint32_t read_uint32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool read_bytes(Reader *reader, uint8_t *out, size_t size) {
    return fread(out, 1, size, reader->file) == size ||
           FAIL(reader->error, "%s",
                ferror(reader->file) ? g_strerror(errno) : "the file is truncated");
}

bool png_is_animation_chunk(const char *type) {
    return g_str_equal(type, "acTL") || g_str_equal(type, "fcTL") || g_str_equal(type, "fdAT");
}

static bool begin_chunk(Reader *reader) {
    uint8_t header[8];
    if (!read_bytes(reader, header, sizeof header))
        return false;
    reader->remaining_size = read_uint32(header);
    memcpy(reader->type, header + 4, 4);
    reader->crc = crc32_gzip_refl(0, header + 4, 4);
    reader->animated |= png_is_animation_chunk(reader->type);
    return strspn(reader->type, G_CSET_a_2_z G_CSET_A_2_Z) == 4 ||
           FAIL(reader->error, "a chunk has no name");
}

static bool is_chunk(const Reader *reader, const char *type) {
    return g_str_equal(reader->type, type);
}

// Reads as much of the chunk as fits into `input`.
static bool read_part(Reader *reader, uint32_t *size) {
    *size = MIN(reader->remaining_size, INPUT_SIZE);
    if (!read_bytes(reader, reader->input, *size))
        return false;
    reader->remaining_size -= *size;
    reader->crc = crc32_gzip_refl(reader->crc, reader->input, *size);
    return true;
}

// As in libpng, a wrong checksum is ignored in a chunk that does not affect the samples.
static bool end_chunk(Reader *reader) {
    uint8_t stored[4];
    for (uint32_t size = 0; reader->remaining_size > 0;)
        if (!read_part(reader, &size))
            return false;
    bool is_checked = g_ascii_isupper(reader->type[0]) || is_chunk(reader, "tRNS") ||
                      png_is_animation_chunk(reader->type);
    return read_bytes(reader, stored, sizeof stored) &&
           (read_uint32(stored) == reader->crc || !is_checked ||
            FAIL(reader->error, "the %s chunk fails its checksum", reader->type));
}

static bool parse_header(Reader *reader, const uint8_t *data) {
    static const int channels[] = {
        [PNG_GREY] = 1, [PNG_RGB] = 3, [PNG_PALETTE] = 1, [PNG_GREY_ALPHA] = 2, [PNG_RGBA] = 4};
    static const int depths[] = {[PNG_GREY] = 31,
                                 [PNG_RGB] = 24,
                                 [PNG_PALETTE] = 15,
                                 [PNG_GREY_ALPHA] = 24,
                                 [PNG_RGBA] = 24};
    uint32_t width = read_uint32(data), height = read_uint32(data + 4);
    int depth = data[8], type = data[9];
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
        return FAIL(reader->error, "%ux%u exceeds the limit of %d pixels a side", width, height,
                    IMAGE_MAX_SIDE);
    if (!width || !height || type > PNG_RGBA || !(depths[type] & depth) || (depth & (depth - 1)) ||
        data[10] || data[11] || data[12] > 1)
        return FAIL(reader->error, "its header is not valid");
    reader->format = (PngFormat){.color_type = type, .depth = depth, .channels = channels[type]};
    reader->interlaced = data[12];
    reader->image = image_new((int)width, (int)height, MAX(depth, 8));
    return true;
}

static void parse_transparency(PngFormat *format, const uint8_t *data, uint32_t size) {
    for (uint32_t i = 0; format->color_type == PNG_PALETTE && i < MIN(size, 256); i++)
        format->palette[i][3] = data[i];
    format->has_key = (format->color_type == PNG_GREY && size == 2) ||
                      (format->color_type == PNG_RGB && size == 6);
    for (uint32_t i = 0; format->has_key && i < size; i += 2)
        format->key[i / 2] = (data[i] << 8 | data[i + 1]) & ((1 << format->depth) - 1);
}

static bool read_leading_chunk(Reader *reader) {
    const uint8_t *data = reader->input;
    uint32_t size = 0;
    if (!read_part(reader, &size) || !end_chunk(reader))
        return false;
    if (!reader->image)
        return is_chunk(reader, "IHDR") && size == 13 ? parse_header(reader, data)
                                                      : FAIL(reader->error, "it has no header");
    if (is_chunk(reader, "tRNS")) {
        parse_transparency(&reader->format, data, size);
    } else if (is_chunk(reader, "PLTE") && size % 3 == 0 && size <= 3 * 256) {
        reader->format.palette_size = (int)size / 3;
        for (size_t i = 0; i < size / 3; i++)
            memcpy(reader->format.palette[i],
                   (uint8_t[]){data[3 * i], data[3 * i + 1], data[3 * i + 2], 255}, 4);
    } else if (g_ascii_isupper(reader->type[0])) {
        return FAIL(reader->error, "its %s chunk is unknown, misplaced or of the wrong size",
                    reader->type);
    }
    return true;
}

// Inflates until `size` bytes are out or the stream ends; inflate.avail_out is then the missing
// size.
static bool inflate_into(Reader *reader, uint8_t *out, size_t size) {
    struct inflate_state *inflate = &reader->inflate;
    inflate->next_out = out;
    inflate->avail_out = (uint32_t)size;
    for (;;) {
        uint32_t input_before = inflate->avail_in, output_before = inflate->avail_out;
        if (isal_inflate(inflate) != ISAL_DECOMP_OK)
            return FAIL(reader->error, "its compressed data is damaged");
        if (inflate->avail_out == 0 || inflate->block_state == ISAL_BLOCK_FINISH)
            return true;
        if (inflate->avail_in > 0 && inflate->avail_in == input_before &&
            inflate->avail_out == output_before)
            return FAIL(reader->error, "its compressed data is damaged");
        while (inflate->avail_in == 0) {
            if (reader->remaining_size == 0 && !(end_chunk(reader) && begin_chunk(reader)))
                return false;
            if (!is_chunk(reader, "IDAT"))
                return FAIL(reader->error, "its compressed data is truncated");
            inflate->next_in = reader->input;
            if (!read_part(reader, &inflate->avail_in))
                return false;
        }
    }
}

typedef struct {
    int left, top, step_x, step_y;
} Pass;

static bool read_pass(Reader *reader, Pass pass) {
    const Image *image = reader->image;
    int columns = (image->width - pass.left + pass.step_x - 1) / pass.step_x;
    int rows = columns > 0 ? (image->height - pass.top + pass.step_y - 1) / pass.step_y : 0;
    size_t pixel_bits = (size_t)reader->format.channels * (size_t)reader->format.depth;
    size_t size = ((size_t)columns * pixel_bits + 7) / 8, stride = size + 1;
    memset(reader->previous_row, 0, size + PNG_ROW_PADDING);
    for (int y = pass.top; rows > 0;) {
        int batch_rows = (int)(BATCH_SIZE / stride); // in whole waves, if any
        int count = MIN(rows, batch_rows < PNG_WAVE_ROWS ? batch_rows
                                                         : batch_rows - batch_rows % PNG_WAVE_ROWS);
        if (!inflate_into(reader, reader->batch, (size_t)count * stride))
            return false;
        if (reader->inflate.avail_out > 0)
            return FAIL(reader->error, "it has too few rows");
        const uint8_t *previous_row = reader->previous_row;
        int unfiltered = 0; // rows, from this one on
        for (uint8_t *row = reader->batch + 1; count > 0;
             previous_row = row, row += stride, y += pass.step_y, rows--, count--, unfiltered--) {
            if (unfiltered <= 0 && count >= PNG_WAVE_ROWS &&
                png_unfilter_wave(row - 1, previous_row, size, pixel_bits / 8))
                unfiltered = PNG_WAVE_ROWS;
            uint8_t *out = image_row(image, y) + pass.left * image->bits / 2;
            if ((unfiltered <= 0 &&
                 !png_unfilter(row[-1], row, previous_row, size, MAX(pixel_bits / 8, 1))) ||
                !png_expand(&reader->format, row, columns, out, pass.step_x))
                return FAIL(reader->error,
                            "row %d has an unknown filter or a colour beyond the palette", y);
        }
        memcpy(reader->previous_row, previous_row, size);
    }
    return true;
}

static bool read_pixels(Reader *reader) {
    static const Pass sequential[] = {{0, 0, 1, 1}, {0}};
    static const Pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0}};
    isal_inflate_init(&reader->inflate);
    reader->inflate.crc_flag = ISAL_ZLIB;
    for (const Pass *pass = reader->interlaced ? adam7 : sequential; pass->step_x; pass++)
        if (!read_pass(reader, *pass))
            return false;
    // Asking for more takes the stream to its end, where its checksum is.
    return inflate_into(reader, reader->batch, BATCH_SIZE) &&
           (reader->inflate.block_state == ISAL_BLOCK_FINISH ||
            FAIL(reader->error, "it has too many rows"));
}

static bool read_chunks(Reader *reader) {
    while (begin_chunk(reader)) {
        if (reader->image && is_chunk(reader, "IDAT")) {
            bool ok = read_pixels(reader) && end_chunk(reader);
            while (ok && !is_chunk(reader, "IEND"))
                ok = begin_chunk(reader) && end_chunk(reader);
            return ok;
        }
        if (!read_leading_chunk(reader))
            return false;
    }
    return false;
}

// Closes the file. An animation is an error if `animated` is NULL.
static Image *read_png(FILE *file, const char *name, bool *animated, GError **error) {
    if (!file) {
        error_set(error, "%s: %s", name, g_strerror(errno));
        return NULL;
    }
    g_autofree Reader *reader = g_new(Reader, 1);
    memset(reader, 0, offsetof(Reader, inflate));
    reader->file = file;
    reader->error = error;
    char signature[9] = "";
    bool is_png = fread(signature, 1, 8, file) == 8 && g_str_equal(signature, "\x89PNG\r\n\x1a\n");
    if (!is_png)
        error_set(error,
                  g_str_equal(signature, "version ")
                      ? "%s: a Git LFS pointer, not the image; run 'git lfs pull'"
                      : "%s: not a PNG file",
                  name);
    if (is_png && !read_chunks(reader)) {
        g_prefix_error(error, "%s: this PNG cannot be read: ", name);
        g_clear_pointer(&reader->image, image_free);
    }
    if (animated) {
        *animated = reader->animated;
    } else if (reader->image && reader->animated) {
        error_set(error, "%s: an animated PNG, where a still image is required", name);
        g_clear_pointer(&reader->image, image_free);
    }
    vectors_release();
    fclose(file);
    return reader->image;
}

Image *png_decode(const void *data, size_t size, const char *name, GError **error) {
    return read_png(fmemopen((void *)data, size, "r"), name, NULL, error);
}

Image *png_decode_default_image(const void *data, size_t size, const char *name, GError **error) {
    bool animated = false;
    return read_png(fmemopen((void *)data, size, "r"), name, &animated, error);
}

Image *png_load(const char *path, GError **error) {
    return png_load_default_image(path, NULL, error);
}

Image *png_load_default_image(const char *path, bool *animated, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, "%s: not a regular file", path);
        return NULL;
    }
    return read_png(fopen(path, "re"), path, animated, error);
}
