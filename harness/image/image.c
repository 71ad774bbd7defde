#include "image/image.h"

#include <string.h>
#include <sys/mman.h>

Image *image_new(int width, int height, int bits) {
    Image *image = g_new(Image, 1);
    *image = (Image){.width = width, .height = height, .bits = bits};
    image->data = g_malloc_n((size_t)height, image_row_size(image));
    // Filling a large image page by page takes as long as decoding it.
    size_t size = (size_t)height * image_row_size(image), huge_page_size = (size_t)2 << 20;
    size_t alignment_offset = -(uintptr_t)image->data % huge_page_size;
    if (size >= 2 * huge_page_size)
        madvise(image->data + alignment_offset,
                (size - alignment_offset) / huge_page_size * huge_page_size, MADV_HUGEPAGE);
    return image;
}

void image_free(Image *image) {
    if (image)
        g_free(image->data);
    g_free(image);
}

bool image_equals(const Image *a, const Image *b) {
    return image_same_size(a, b) && a->bits == b->bits &&
           memcmp(a->data, b->data, image_row_size(a) * (size_t)a->height) == 0;
}

Digest image_digest(const Image *image) {
    guint64 shape =
        (guint64)image->width << 32 | (guint64)image->height << 8 | (guint64)image->bits;
    return digest_bytes(image->data, image_row_size(image) * (size_t)image->height, shape);
}

bool image_is_blank(const Image *image) {
    size_t pixel = (size_t)image->bits / 2, size = image_row_size(image) * (size_t)image->height;
    return memcmp(image->data, image->data + pixel, size - pixel) == 0;
}

void image_flip(Image *image) {
    size_t size = image_row_size(image);
    g_autofree uint8_t *row_buffer = g_malloc(size);
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        memcpy(row_buffer, image_row(image, top), size);
        memcpy(image_row(image, top), image_row(image, bottom), size);
        memcpy(image_row(image, bottom), row_buffer, size);
    }
}
