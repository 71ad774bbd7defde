// The screen's contents as a golden stores it.
#include <math.h>
#include <string.h>

#include "workload/plugin/readback.h"
#include "workload/plugin/texture.h"

typedef struct {
    Ga *ga;
    Image *image;
} ReadRequest;

// Stores the float screen in `image`, scaled to the case's range.
static void read_float_screen(Ga *ga, Image *image) {
    const GaTarget *target = ga->screen;
    double low = ga->settings->range.items[0], high = ga->settings->range.items[1];
    int strip_rows = readback_count_strip_rows(target);
    size_t samples_per_row = (size_t)target->width * 4;
    float *samples = g_new(float, samples_per_row *(size_t)strip_rows);
    for (int y = 0; y < target->height; y++) {
        if (y % strip_rows == 0)
            readback_read_rows(target, 0, y, MIN(strip_rows, target->height - y), GL_RGBA, GL_FLOAT,
                               samples);
        const float *row = samples + (size_t)(y % strip_rows) * samples_per_row;
        int image_y = target->height - 1 - y;
        uint16_t *out = (uint16_t *)(void *)image_row(image, image_y);
        for (size_t i = 0; i < samples_per_row; i++) {
            float value = row[i];
            // Alpha keeps its own range, so that the file is opaque in a viewer.
            double scaled = i % 4 == 3 ? value : (value - low) / (high - low);
            if (scaled >= -0.5 / 65535 && scaled < 1 + 0.5 / 65535) {
                out[i] = (uint16_t)lrint(MAX(scaled, 0) * 65535);
                continue;
            }
            g_free(samples);
            if (isnan(value))
                ga_fail(ga, "NaN at (%zu, %d) in the image", i / 4, image_y);
            ga_fail(ga,
                    "%g at (%zu, %d) is outside the case's range, so a golden would hide a change",
                    value, i / 4, image_y);
        }
    }
    g_free(samples);
}

static void read_screen(void *data) {
    ReadRequest *request = data;
    Ga *ga = request->ga;
    if (ga->settings->range.items) {
        request->image = image_new(ga->width, ga->height, 16);
        read_float_screen(ga, request->image);
    } else {
        request->image = readback_read_image(ga->screen, 0);
    }
    for (guint i = 0; i < ga->targets->len; i++) {
        const GaTarget *target = ga->targets->pdata[i];
        for (int j = 0, x = 0, y = 0; target != ga->screen && j < target->color_count; j++)
            if (texture_get_texel_kind(target->color[j]->format) == TEXELS_FLOAT &&
                readback_find_nan(target, j, 4, &x, &y))
                ga_fail(ga, "NaN at (%d, %d) in a float target", x, y);
    }
    session_check_gl_error(ga->session, "readback");
    // A float screen has been scanned, and an 8-bit screen stores a NaN as 0.
    ga->is_free_of_nans = ga->is_one_unblended_draw &&
                          (ga->settings->range.items ||
                           !memchr(request->image->data, 0, (size_t)ga->width * ga->height * 4));
}

Image *session_read_image(Ga *ga) {
    ReadRequest request = {ga, NULL};
    if (!session_try_call(ga->session, read_screen, &request))
        g_clear_pointer(&request.image, image_free);
    return request.image;
}
