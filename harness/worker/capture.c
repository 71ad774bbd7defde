#include "worker/capture.h"

#include "image/thumbnail.h"
#include "results/output_images.h"

enum { MAX_CAPTURED_IMAGES = 32 };

typedef struct {
    CaptureOptions options;
    PassCaptureList *passes;
    GError **error;
    bool write_failed;
} Capture;

static bool has_changed(const PassCapture *pass, const PassCapture *approved, bool by_thumbnail) {
    if (by_thumbnail)
        return approved->thumbnail && thumbnail_differs(pass->thumbnail, approved->thumbnail);
    return !digest_equals(pass->digest, approved->digest);
}

static bool capture_image(void *data, const char *name, const Image *image) {
    Capture *capture = data;
    const CaptureOptions *options = &capture->options;
    guint index = capture->passes->count;
    PassCapture *pass = LIST_APPEND(capture->passes);
    *pass = (PassCapture){.name = g_utf8_make_valid(name, -1),
                          .digest = image_digest(image),
                          .thumbnail = thumbnail_encode(image)};
    if (options->approved && index < options->approved->count)
        pass->changed = wrap_bool(
            has_changed(pass, &options->approved->items[index], options->compare_thumbnails));
    g_autofree char *role = g_strdup_printf("pass-%u", index + 1);
    capture->write_failed = !output_save_image(options->output_directory, options->case_name, role,
                                               image, &pass->image, capture->error);
    return !capture->write_failed && capture->passes->count < MAX_CAPTURED_IMAGES;
}

bool capture_passes(Workload *workload, CaptureOptions options, PassCaptureList *passes,
                    GError **error) {
    Capture capture = {options, passes, .error = error};
    LIST_ENSURE(passes);
    // Pass images only explain a verdict, so a render that fails here keeps those that it reached.
    workload_capture_passes(workload, capture_image, &capture);
    return !capture.write_failed;
}
