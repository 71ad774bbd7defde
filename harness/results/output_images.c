#include "results/output_images.h"

#include <string.h>

#include "base/file.h"
#include "image/png_file.h"

// Relative to the output directory, and always inside it.
static char *format_image_path(const char *case_name, const char *role) {
    GString *path = g_string_new("images");
    g_auto(GStrv) parts = g_strsplit(case_name, "/", 0);
    for (char **part = parts; *part; part++) {
        // A component that could leave the directory, or that an artifact store rejects, is
        // replaced by its digest.
        bool is_safe = **part && **part != '.' && strlen(*part) <= 200 &&
                       g_utf8_validate(*part, -1, NULL) && !strpbrk(*part, "\"*:<>?\\|\r\n");
        g_string_append_printf(path, is_safe ? "/%s" : "/%.16s",
                               is_safe ? *part : digest_text(*part).hex);
    }
    g_string_append_printf(path, ".%s.png", role);
    return g_string_free(path, false);
}

bool output_save_png(const char *output_directory, const char *case_name, const char *role,
                     GBytes *png, char **path, GError **error) {
    if (!output_directory)
        return true;
    g_free(*path);
    *path = format_image_path(case_name, role);
    g_autofree char *absolute = g_build_filename(output_directory, *path, NULL);
    return file_write(absolute, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

bool output_save_image(const char *output_directory, const char *case_name, const char *role,
                       const Image *image, char **path, GError **error) {
    g_autoptr(GBytes) png = output_directory ? png_encode(image, PNG_FAST) : NULL;
    return output_save_png(output_directory, case_name, role, png, path, error);
}
