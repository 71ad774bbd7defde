// Compares one pair of image files. It needs no GL.
#include <string.h>

#include "compare/contents.h"
#include "image/difference.h"
#include "image/tolerance.h"
#include "results/output_images.h"
#include "worker/job.h"

typedef struct {
    const char *path; // NULL if its directory lacks the file
    Contents contents;
    bool loaded;
    GError *error;
} Input;

typedef struct {
    const Image *expected, *actual;
} ImagePair;

static void load_input(Input *input, const Contents *counterpart) {
    input->loaded =
        input->path && contents_load(&input->contents, input->path, counterpart, &input->error);
}

static void *load_input_in_thread(void *input) {
    load_input(input, NULL);
    return NULL;
}

static void load_inputs(Input *expected, Input *actual, bool two_threads) {
    GThread *thread = two_threads ? g_thread_new("png", load_input_in_thread, expected) : NULL;
    load_input(actual, NULL);
    if (thread)
        g_thread_join(thread);
    else
        load_input(expected, &actual->contents);
}

static void clear_input(Input *input) {
    contents_clear(&input->contents);
    g_clear_error(&input->error);
}

static void convert_to_16_bits(Image **image) {
    Image *converted = image_new((*image)->width, (*image)->height, 16);
    for (size_t i = 0; i < image_row_size(*image) * (size_t)converted->height; i++)
        ((uint16_t *)(void *)converted->data)[i] = (uint16_t)((*image)->data[i] * IMAGE_LEVEL);
    image_free(*image);
    *image = converted;
}

// Makes `actual` equal `expected` in the ignored regions. False if no pixel is left to compare.
static bool mask_ignored_regions(const Image *expected, Image *actual, const CompareRules *rules) {
    if (rules->ignored_regions.count == 0)
        return true;
    size_t pixel_size = (size_t)actual->bits / 2, width = (size_t)actual->width;
    g_autofree char *is_ignored = g_malloc(width);
    bool has_compared_pixel = false;
    for (int y = 0; y < actual->height; y++) {
        memset(is_ignored, false, width);
        LIST_EACH (region, &rules->ignored_regions) {
            const double *box = region->items;
            if (y < box[1] || y >= box[1] + box[3] || box[0] >= actual->width)
                continue;
            size_t left = (size_t)box[0], count = MIN((size_t)box[2], width - left);
            memcpy(image_row(actual, y) + left * pixel_size,
                   image_row(expected, y) + left * pixel_size, count * pixel_size);
            memset(is_ignored + left, true, count);
        }
        has_compared_pixel |= memchr(is_ignored, false, width) != NULL;
    }
    return has_compared_pixel;
}

// NULL if the rules accept the difference; else the text to append to its description.
static char *get_failure_reason(ImagePair pair, const Difference *difference,
                                const CompareRules *rules) {
    if (rules->cross_driver) {
        const ToleranceSpec spec = {.levels = rules->levels, .outliers = rules->outliers};
        g_autofree char *reason =
            compare_images(pair.expected, pair.actual, TOLERANCE_DRIVER, &spec);
        return reason ? g_strconcat("; ", reason, NULL) : NULL;
    }
    int threshold = (int)(rules->levels * IMAGE_LEVEL);
    gint64 outlier_count =
        rules->levels > 0
            ? difference_measure_above(pair.expected, pair.actual, threshold).pixel_count
            : difference->pixel_count;
    if (outlier_count <= rules->outliers)
        return NULL;
    return rules->levels > 0 || rules->outliers > 0
               ? g_strdup_printf("; %" G_GINT64_FORMAT " by more than %g/255 (limit: %d)",
                                 outlier_count, rules->levels, rules->outliers)
               : g_strdup("");
}

// False if the rules reject the difference.
static bool check_difference(ImagePair pair, const CompareRules *rules, CaseResult *result) {
    Difference difference = difference_measure(pair.expected, pair.actual);
    result->difference = difference_to_record(&difference);
    g_autofree char *reason = get_failure_reason(pair, &difference, rules);
    if (!reason)
        return true;
    g_autofree char *description = difference_format(&difference);
    case_result_fail(result, CAUSE_IMAGE, "%s%s", description, reason);
    return false;
}

static bool writes_images(const CompareRequest *request) {
    return request->base.output_directory && !request->rules.no_images;
}

static void *encode_diff(void *data) {
    const ImagePair *pair = data;
    return difference_encode_png(pair->expected, pair->actual);
}

// Returns the diff image of a failure. A second thread encodes it before the verdict is known.
static GBytes *compare_pixels(const CompareRequest *request, Image **expected, Image **actual,
                              CaseResult *result) {
    if (!image_same_size(*expected, *actual)) {
        case_result_fail(result, CAUSE_IMAGE, "the image is %dx%d, and the expected one %dx%d",
                         (*actual)->width, (*actual)->height, (*expected)->width,
                         (*expected)->height);
        return NULL;
    }
    if ((*expected)->bits != (*actual)->bits)
        convert_to_16_bits((*actual)->bits == 8 ? actual : expected);
    if (!mask_ignored_regions(*expected, *actual, &request->rules))
        case_result_fail(result, CAUSE_INPUT, "--ignore leaves no pixel to compare");
    if (image_equals(*expected, *actual))
        return NULL;
    ImagePair pair = {*expected, *actual};
    GThread *thread = writes_images(request) && request->two_threads
                          ? g_thread_new("diff", encode_diff, &pair)
                          : NULL;
    bool accepted = check_difference(pair, &request->rules, result);
    g_autoptr(GBytes) diff = thread ? g_thread_join(thread) : NULL;
    if (accepted || !writes_images(request))
        return NULL;
    return diff ? g_steal_pointer(&diff) : encode_diff(&pair);
}

static void fail_missing_actual(const char *empty_directory, CaseResult *result) {
    if (empty_directory)
        case_result_fail(result, CAUSE_GOLDEN,
                         "the actual image is missing, and %s contains no image; check that the "
                         "renderer ran and that the directory is checked out",
                         empty_directory);
    else
        case_result_fail(
            result, CAUSE_GOLDEN,
            "the actual directory lacks this image; 'glassay approve --prune' removes the "
            "expected one");
}

static void compare_undecoded(const Contents *expected, const Contents *actual,
                              CaseResult *result) {
    result->match = MATCH_EXACT;
    if (!digest_equals(expected->digest, actual->digest))
        case_result_fail(
            result, CAUSE_IMAGE,
            "the files differ; only PNG is decoded, so other image formats are compared "
            "byte for byte, without tolerance");
}

static GBytes *compare_decoded(const CompareRequest *request, Contents *expected, Contents *actual,
                               CaseResult *result) {
    const CompareRules *rules = &request->rules;
    bool tolerant = rules->levels > 0 || rules->outliers > 0 || rules->cross_driver ||
                    rules->ignored_regions.count > 0;
    result->match = tolerant ? MATCH_TOLERANT : MATCH_EXACT;
    g_autofree char *animation_difference = contents_compare_animations(expected, actual);
    if (animation_difference)
        case_result_fail(result, CAUSE_IMAGE, "%s", animation_difference);
    return compare_pixels(request, &expected->image, &actual->image, result);
}

// Returns the diff image, if there is one to write.
static GBytes *compare_inputs(const CompareRequest *request, Input *expected, Input *actual,
                              CaseResult *result) {
    result->status = STATUS_PASS;
    result->golden_digest = expected->contents.digest;
    result->digest = actual->contents.digest;
    if (actual->contents.image) {
        result->width = actual->contents.image->width;
        result->height = actual->contents.image->height;
    }
    if (!actual->path) {
        result->orphan = true;
        result->empty_directory = g_strdup(request->empty_directory);
    }
    if (expected->error || actual->error) {
        case_result_fail(result, CAUSE_INPUT, "%s",
                         (expected->error ? expected->error : actual->error)->message);
    } else if (!actual->loaded) {
        fail_missing_actual(request->empty_directory, result);
    } else if (!expected->loaded) {
        result->status = STATUS_NEW;
        case_result_append_message(result, "the expected directory lacks this image");
    } else if (!expected->contents.image || !actual->contents.image) {
        compare_undecoded(&expected->contents, &actual->contents, result);
    } else {
        return compare_decoded(request, &expected->contents, &actual->contents, result);
    }
    return NULL;
}

static bool copy_input(const CompareRequest *request, const Input *input, const char *role,
                       char **output_path, GError **error) {
    if (!input->loaded)
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(input->path, false, error);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes && output_save_png(request->base.output_directory, request->name, role, bytes,
                                    output_path, error);
}

static bool run_compare(JobContext *context G_GNUC_UNUSED, const void *request_data, void *reply,
                        GError **error) {
    const CompareRequest *request = request_data;
    CaseResult *result = reply;
    Input expected = {.path = request->expected}, actual = {.path = request->actual};
    load_inputs(&expected, &actual, request->two_threads);
    g_autoptr(GBytes) diff = compare_inputs(request, &expected, &actual, result);
    clear_input(&expected);
    clear_input(&actual);
    if (!writes_images(request))
        return true;
    bool identical = result->status == STATUS_PASS && !result->difference;
    ImagePaths *images = &result->images;
    return copy_input(request, &actual, "actual", &images->actual, error) &&
           (identical || copy_input(request, &expected, "expected", &images->expected, error)) &&
           (!diff || output_save_png(request->base.output_directory, request->name, "diff", diff,
                                     &images->diff, error));
}

const Job job_compare = {.type = &job_type_compare, .run = run_compare};
