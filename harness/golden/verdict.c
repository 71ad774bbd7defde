#include "golden/verdict.h"

#include "base/file.h"
#include "image/difference.h"
#include "image/png_file.h"
#include "image/tolerance.h"
#include "results/output_images.h"

typedef struct {
    GBytes *png;
    Image *image;     // decoded only if the digests do not decide the verdict
    bool is_approved; // its pixels are those that index.json records
} GoldenFile;

static void golden_file_clear(GoldenFile *file) {
    g_bytes_unref(file->png);
    image_free(file->image);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GoldenFile, golden_file_clear)

const GoldenEntry *verdict_select_entry(const VerdictInput *input) {
    const GoldenEntry *golden = input->golden;
    LIST_EACH (variant, &golden->variants)
        if (fingerprint_equals(variant->fingerprint, input->fingerprint) &&
            digest_is_set(golden->digest) &&
            digest_equals(variant->reference_digest, golden->digest))
            return variant;
    return golden;
}

static bool has_file(const GoldenEntry *entry) {
    return entry->path && g_file_test(entry->path, G_FILE_TEST_EXISTS);
}

// Fails `result` unless the file has the approved pixels.
static GoldenFile read_golden(const GoldenEntry *entry, bool decode, CaseResult *result) {
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    char *data = file_read(entry->path, FILE_LIMIT_BINARY, &size, &error);
    GoldenFile file = {.png = data ? g_bytes_new_take(data, size) : NULL};
    file.is_approved = data && digest_equals(entry->file_digest, digest_bytes(data, size, 0));
    if (data && (decode || !file.is_approved)) {
        file.image = png_decode(data, size, entry->path, &error);
        file.is_approved = file.image && digest_equals(entry->digest, image_digest(file.image));
    }
    if (error)
        case_result_fail(result, CAUSE_GOLDEN, "%s", error->message);
    else if (!digest_is_set(entry->digest))
        case_result_fail(result, CAUSE_GOLDEN,
                         "%s: it was never approved, or the index.json beside it was not committed",
                         entry->path);
    else if (!file.is_approved)
        case_result_fail(result, CAUSE_GOLDEN, "%s: its pixels are not the ones that were approved",
                         entry->path);
    return file;
}

static bool save_actual_image(const VerdictInput *input, CaseResult *result, GError **error) {
    return output_save_image(input->output_directory, input->spec->name, "actual", input->actual,
                             &result->images.actual, error);
}

static bool save_png(const VerdictInput *input, const char *role, GBytes *png, char **path,
                     GError **error) {
    return output_save_png(input->output_directory, input->spec->name, role, png, path, error);
}

static bool compare_pixels(const VerdictInput *input, const Image *expected, Tolerance tolerance,
                           CaseResult *result, GError **error) {
    const Image *actual = input->actual;
    if (!image_same_size(expected, actual) || expected->bits != actual->bits) {
        case_result_fail(result, CAUSE_IMAGE,
                         "the image is %dx%d at %d bits, and the golden %dx%d at %d", actual->width,
                         actual->height, actual->bits, expected->width, expected->height,
                         expected->bits);
        return true;
    }
    Difference difference = difference_measure(expected, actual);
    if (difference.pixel_count == 0)
        return true;
    result->difference = difference_to_record(&difference);
    g_autofree char *failure_reason =
        compare_images(expected, actual, tolerance, input->spec->settings.tolerance);
    if (!failure_reason)
        return true;
    g_autofree char *summary = difference_format(&difference);
    bool is_tolerant = tolerance != TOLERANCE_EXACT;
    case_result_fail(result, CAUSE_IMAGE, "%s%s%s", summary, is_tolerant ? "; " : "",
                     is_tolerant ? failure_reason : "");
    g_autoptr(GBytes) diff =
        input->output_directory ? difference_encode_png(expected, actual) : NULL;
    return save_png(input, "diff", diff, &result->images.diff, error);
}

// Also stores the match mode and the fingerprint's changes in `result`.
static Tolerance select_tolerance(const VerdictInput *input, const GoldenEntry *entry,
                                  CaseResult *result) {
    FingerprintRelation relation = entry->fingerprint
                                       ? fingerprint_compare(entry->fingerprint, input->fingerprint)
                                       : FINGERPRINT_SAME;
    if (relation != FINGERPRINT_SAME)
        fingerprint_list_changes(entry->fingerprint, input->fingerprint,
                                 &result->fingerprint_changes);
    Tolerance tolerance = input->exact ? TOLERANCE_EXACT : tolerance_for_relation(relation);
    result->match = tolerance == TOLERANCE_EXACT ? MATCH_EXACT : MATCH_TOLERANT;
    return tolerance;
}

static bool has_same_renderer(const VerdictInput *input, const GoldenEntry *entry) {
    return entry->fingerprint &&
           g_strcmp0(entry->fingerprint->renderer, input->fingerprint->renderer) == 0;
}

// Like a case, an invariant may lack a feature, except on the renderer that had it at approval.
static void check_skipped_invariants(const VerdictInput *input, const GoldenEntry *entry,
                                     CaseResult *result) {
    if (!has_same_renderer(input, entry))
        return;
    LIST_EACH (invariant, &result->invariants)
        if (invariant->skipped && !MAP_FIND(&entry->skipped_invariants, invariant->name))
            case_result_fail(
                result, CAUSE_GOLDEN,
                "invariant %s %s, and was not skipped when this renderer drew the golden",
                invariant->name, invariant->message);
}

// An application's GL errors may predate its tests, so only those that approval did not see count.
static void check_gl_errors(const GoldenEntry *entry, CaseResult *result) {
    LIST_EACH (gl_error, &result->gl_errors) {
        bool is_approved = false;
        LIST_EACH (approved, &entry->gl_errors)
            is_approved |= g_str_equal(*approved, *gl_error);
        if (!is_approved)
            case_result_fail(result, CAUSE_GOLDEN, "new GL error: %s", *gl_error);
    }
}

bool verdict_compare_with_golden(const VerdictInput *input, CaseResult *result, GError **error) {
    result->golden_digest = input->golden->digest;
    if (!has_file(input->golden)) {
        if (result->status == STATUS_PASS) {
            result->status = STATUS_NEW;
            string_assign(&result->message, "no golden yet");
            LIST_EACH (gl_error, &result->gl_errors)
                case_result_append_message(result, "approval will accept %s", *gl_error);
        }
        return save_actual_image(input, result, error);
    }
    const GoldenEntry *entry = verdict_select_entry(input);
    if (entry != input->golden) {
        GoldenFile reference = read_golden(input->golden, false, result);
        golden_file_clear(&reference);
    }
    check_skipped_invariants(input, entry, result);
    check_gl_errors(entry, result);
    Tolerance tolerance = select_tolerance(input, entry, result);
    bool is_identical = digest_equals(entry->digest, result->digest);
    g_auto(GoldenFile) file = read_golden(entry, !is_identical, result);
    const NumberList *range = &input->spec->settings.range;
    if (file.is_approved && range->items && entry->range.items &&
        !number_list_equals(range, &entry->range))
        case_result_fail(result, CAUSE_IMAGE, "the golden was approved with another range");
    if (is_identical && file.is_approved) {
        result->repeatable = wrap_bool(true); // two renders gave this image at approval
        return save_png(input, "actual", file.png, &result->images.actual, error);
    }
    return save_actual_image(input, result, error) &&
           (!file.image ||
            (save_png(input, "expected", file.png, &result->images.expected, error) &&
             compare_pixels(input, file.image, tolerance, result, error)));
}

void verdict_store_unsupported(const VerdictInput *input, const char *reason, CaseResult *result) {
    if (has_same_renderer(input, verdict_select_entry(input))) {
        case_result_fail(result, CAUSE_ERROR, "%s, which this renderer had when it drew the golden",
                         reason);
    } else if (!digest_is_set(input->golden->digest) && has_file(input->golden)) {
        case_result_fail(result, CAUSE_GOLDEN, "%s, and %s has no entry in index.json", reason,
                         input->golden->path);
    } else {
        result->status = STATUS_SKIP;
        string_assign(&result->message, reason);
    }
}
