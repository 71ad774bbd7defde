#include "compare/contents.h"

#include <string.h>

#include "base/file.h"
#include "compare/format.h"
#include "golden/lfs.h"
#include "image/apng.h"
#include "image/png_file.h"

static bool load_undecoded(Contents *contents, const char *path, ImageFormat format,
                           GError **error) {
    size_t size = 0;
    g_autofree char *data =
        lfs_check_pulled(path, error) ? file_read(path, FILE_LIMIT_BINARY, &size, error) : NULL;
    if (!data)
        return false;
    if (size == 0)
        return FAIL(error, "%s: the file is empty", path);
    if (format == FORMAT_SVG && strlen(data) == size) {
        file_normalize_text(data);
        size = strlen(data);
    }
    contents->digest = digest_bytes(data, size, 0);
    return true;
}

static bool load_as(ImageFormat format, Contents *contents, const char *path,
                    const Contents *counterpart, GError **error) {
    if (format == FORMAT_SVG || format == FORMAT_UNDECODED)
        return load_undecoded(contents, path, format, error);
    bool animated = false;
    g_autoptr(Image) image = png_load_default_image(path, &animated, error);
    contents->animation = image && animated ? apng_list_properties(path, error) : NULL;
    if (!image || (animated && !contents->animation))
        return false;
    contents->digest = counterpart && counterpart->image && !counterpart->animation &&
                               image_equals(image, counterpart->image)
                           ? counterpart->digest
                           : image_digest(image);
    for (guint i = 0; animated && i < contents->animation->len; i++)
        digest_add(&contents->digest, contents->animation->pdata[i]);
    contents->image = g_steal_pointer(&image);
    return true;
}

bool contents_load(Contents *contents, const char *path, const Contents *counterpart,
                   GError **error) {
    return load_as(format_detect(path, path), contents, path, counterpart, error);
}

bool contents_load_copy(Contents *contents, const char *path, const char *original_name,
                        GError **error) {
    return load_as(format_detect(path, original_name), contents, path, NULL, error);
}

void contents_clear(Contents *contents) {
    g_clear_pointer(&contents->image, image_free);
    g_clear_pointer(&contents->animation, g_ptr_array_unref);
}

static const char *get_property(const GPtrArray *animation, guint index) {
    return animation && index < animation->len ? animation->pdata[index] : NULL;
}

char *contents_compare_animations(const Contents *expected, const Contents *actual) {
    for (guint i = 0;; i++) {
        const char *expected_property = get_property(expected->animation, i);
        const char *actual_property = get_property(actual->animation, i);
        if (!expected_property && !actual_property)
            return NULL;
        const char *absent = i == 0 ? "no animation" : "no further frame";
        if (g_strcmp0(expected_property, actual_property) != 0)
            return g_strdup_printf("the animation differs: expected %s, found %s",
                                   expected_property ? expected_property : absent,
                                   actual_property ? actual_property : absent);
    }
}
