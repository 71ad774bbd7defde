// libFuzzer's entry to the PNG reader. Beside the sanitizers' checks, a picture that libpng reads
// too must have the same samples there.
//
// Random bytes never pass a checksum. So an input that starts as a PNG gets its chunks' checksums
// mended, and any other is a recipe: a header, a palette, and rows that are compressed here or not.
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "image/png_file.h"

#define SIGNATURE "\x89PNG\r\n\x1a\n"

enum { SIGNATURE_SIZE = 8, MOST_PIXELS = 1 << 18, MOST_SIDE = 40 };

typedef struct {
    uint8_t width, height, depth, color_type, interlaced, colors, alphas, compressed;
} Recipe;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void append_chunk(GByteArray *file, const char *type, const uint8_t *data, size_t size) {
    uint8_t number[4];
    png_save_uint_32(number, (png_uint_32)size);
    g_byte_array_append(file, number, 4);
    g_byte_array_append(file, (const uint8_t *)type, 4);
    g_byte_array_append(file, data, (guint)size);
    g_byte_array_append(file, number, 4); // mend_checksums() fills it in
}

static void follow_recipe(GByteArray *file, const uint8_t *data, size_t size) {
    uint8_t input[sizeof(Recipe) + 4 * 256 + MOST_SIDE * (MOST_SIDE * 8 + 4)] = {0};
    size = MIN(size, sizeof input);
    memcpy(input, data, size);
    Recipe recipe;
    memcpy(&recipe, input, sizeof recipe);
    const uint8_t header[13] = {[3] = recipe.width % MOST_SIDE + 1,
                                [7] = recipe.height % MOST_SIDE + 1,
                                [8] = (uint8_t)(1 << recipe.depth % 5),
                                [9] = recipe.color_type % 7,
                                [12] = recipe.interlaced % 2};
    const uint8_t *colors = input + sizeof recipe, *alphas = colors + (size_t)3 * recipe.colors,
                  *rows = alphas + recipe.alphas;
    g_byte_array_append(file, (const uint8_t *)SIGNATURE, SIGNATURE_SIZE);
    append_chunk(file, "IHDR", header, sizeof header);
    if (recipe.colors)
        append_chunk(file, "PLTE", colors, (size_t)3 * recipe.colors);
    if (recipe.alphas)
        append_chunk(file, "tRNS", alphas, recipe.alphas);
    uint8_t packed[sizeof input + 64];
    uLongf packed_size = (uLongf)MAX(input + size - rows, 0);
    if (recipe.compressed % 4 == 1) {
        memcpy(packed, rows, packed_size);
    } else {
        packed_size = sizeof packed;
        if (compress2(packed, &packed_size, rows, (uLong)(input + sizeof input - rows), 1) != Z_OK)
            g_error("zlib refused to deflate");
    }
    size_t first = MIN(packed_size, recipe.compressed / 4U);
    append_chunk(file, "IDAT", packed, first);
    append_chunk(file, "IDAT", packed + first, packed_size - first);
    append_chunk(file, "IEND", packed, 0);
}

static void mend_checksums(GByteArray *file) {
    for (size_t at = SIGNATURE_SIZE; at + 12 <= file->len;) {
        size_t size = png_get_uint_32(file->data + at);
        if (size > file->len - at - 12)
            return;
        png_save_uint_32(file->data + at + 8 + size,
                         (png_uint_32)crc32(0, file->data + at + 4, (uInt)size + 4));
        at += size + 12;
    }
}

// A picture near the size limit is valid, and only slows the search.
static bool is_large(const GByteArray *file) {
    if (file->len < 24)
        return false;
    uint64_t width = png_get_uint_32(file->data + 16), height = png_get_uint_32(file->data + 20);
    return MAX(width, height) <= IMAGE_MAX_SIDE && width * height > MOST_PIXELS;
}

static void on_error(png_structp png, const char *message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

// What libpng only warns of, such as a misplaced chunk, two readers may mend in different ways.
static bool libpng_reads(FILE *stream, Image *image) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_error);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png))) {
        png_destroy_read_struct(&png, &info, NULL);
        return false;
    }
    png_init_io(png, stream);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    g_assert(png_get_rowbytes(png, info) == image_row_size(image));
    g_assert(png_get_image_height(png, info) == (png_uint_32)image->height);
    png_set_error_fn(png, NULL, on_error, on_warning); // a recipe has rows to spare
    for (int i = 0; i < passes * image->height; i++)
        png_read_row(png, image_row(image, i % image->height), NULL);
    png_destroy_read_struct(&png, &info, NULL);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GByteArray) file = g_byte_array_new();
    if (size >= SIGNATURE_SIZE && memcmp(data, SIGNATURE, SIGNATURE_SIZE) == 0)
        g_byte_array_append(file, data, (guint)size);
    else
        follow_recipe(file, data, size);
    mend_checksums(file);
    if (is_large(file))
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = png_decode(file->data, file->len, "input", &error);
    if (!image) {
        g_assert(g_str_has_prefix(error->message, "input: "));
        return 0;
    }
    g_autoptr(Image) other = image_new(image->width, image->height, image->bits);
    FILE *stream = fmemopen(file->data, file->len, "r");
    if (libpng_reads(stream, other))
        g_assert(image_equals(image, other));
    fclose(stream);
    return 0;
}
