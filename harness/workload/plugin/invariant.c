// Runs invariants, and records their metrics.
#include <math.h>

#include "workload/plugin/internal.h"

static InvariantResult *append_result(Session *session) {
    InvariantResult *result = LIST_APPEND(&session->invariant_results);
    result->name = g_utf8_make_valid(session->running_invariant, -1);
    return result;
}

static void record_metric(Ga *ga, const char *metric_name, double value, double min, double max) {
    Session *session = ga->session;
    if (!session->running_invariant)
        ga_fail(ga, "'%s' is reported outside an invariant", metric_name);
    InvariantResult *result = append_result(session);
    result->ok = value >= min && value <= max;
    result->metric_name = g_utf8_make_valid(metric_name, -1);
    result->value = wrap_number(value);
    if (min != -INFINITY)
        result->min = wrap_number(min);
    if (max != INFINITY)
        result->max = wrap_number(max);
}

void ga_expect_at_most(Ga *ga, const char *metric_name, double value, double limit) {
    record_metric(ga, metric_name, value, -INFINITY, limit);
}

void ga_expect_at_least(Ga *ga, const char *metric_name, double value, double limit) {
    record_metric(ga, metric_name, value, limit, INFINITY);
}

void ga_expect_near(Ga *ga, const char *metric_name, double value, double expected,
                    double tolerance) {
    record_metric(ga, metric_name, value, expected - tolerance, expected + tolerance);
}

static bool is_in_neighbor_range(vec4s value, const GaImage *image, int x, int y, float levels) {
    vec4s low = ga_pixel(image, x, y), high = low;
    for (int i = 0; i < 9; i++) {
        vec4s neighbor = ga_pixel(image, x + i % 3 - 1, y + i / 3 - 1);
        low = glms_vec4_minv(low, neighbor);
        high = glms_vec4_maxv(high, neighbor);
    }
    return ga_levels_apart(value, glms_vec4_minv(glms_vec4_maxv(value, low), high)) <= levels;
}

void ga_expect_same(Ga *ga, const char *metric_name, const GaImage *a, const GaImage *b,
                    GaTolerance tolerance) {
    const GaMask *mask = tolerance.where;
    if (a->width != b->width || a->height != b->height ||
        (mask && (mask->width != a->width || mask->height != a->height)))
        ga_fail(ga, "%s: the sizes differ", metric_name);
    // Allows for the rounding of an integer level that was divided by 255 and multiplied again.
    float levels = tolerance.levels * 1.0001f;
    double compared_count = 0, mismatch_count = 0;
    for (int y = 0, i = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++, i++) {
            if (mask && !mask->at[i])
                continue;
            compared_count++;
            mismatch_count +=
                ga_levels_apart(a->pixels[i], b->pixels[i]) > levels &&
                !(tolerance.loose_edges && is_in_neighbor_range(a->pixels[i], b, x, y, levels) &&
                  is_in_neighbor_range(b->pixels[i], a, x, y, levels));
        }
    if (compared_count == 0)
        ga_expect_at_least(ga, ga_format(ga, "%s: pixels compared", metric_name), compared_count,
                           1);
    else
        ga_expect_at_most(ga,
                          ga_format(ga,
                                    "%s: count of pixels (of %.0f) that differ by more than %g/255",
                                    metric_name, compared_count, tolerance.levels),
                          mismatch_count, tolerance.outliers);
}

typedef struct {
    Ga *ga;
    const GaInvariant *invariant;
} InvariantCall;

static void run_invariant(void *data) {
    const InvariantCall *call = data;
    call->invariant->check(call->ga);
    session_check_gl_error(call->ga->session, "the invariant");
}

const InvariantResultList *session_check_invariants(Ga *ga) {
    Session *session = ga->session;
    for (const GaInvariant *invariant = session->technique->invariants;
         invariant && invariant->name; invariant++) {
        session->running_invariant = invariant->name;
        if (session_try_call(session, run_invariant, &(InvariantCall){ga, invariant}))
            continue;
        InvariantResult *result = append_result(session);
        result->ok = result->skipped = session->error.kind == SESSION_ERROR_UNSUPPORTED;
        result->message = g_utf8_make_valid(session->error.message, -1);
    }
    session->running_invariant = NULL;
    return &session->invariant_results;
}
