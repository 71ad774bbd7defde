// The invariant of a scene without C: it matches the same scene drawn with the changes in its
// "reference".
#include "workload/shader/scene.h"

const ReferenceSpec *reference_get_spec(const CaseSettings *settings) {
    const ReferenceSpec *reference = settings->reference;
    return reference && !reference->shorthand.is_set ? reference : NULL;
}

CaseSettings *reference_create_settings(const CaseSettings *settings) {
    CaseSettings *copy = case_settings_copy(settings);
    record_overlay(&SceneSpec_type, &copy->scene, &settings->reference->scene);
    g_clear_pointer(&copy->reference, reference_spec_free);
    return copy;
}

static GaImage *downsample_image(Ga *ga, const GaImage *source, int factor) {
    GaImage *result = ga_image(ga, source->width / factor, source->height / factor);
    float weight = 1.0f / (float)(factor * factor);
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            vec4s *sum = &result->pixels[(size_t)(y / factor) * (size_t)result->width + x / factor];
            *sum = glms_vec4_muladds(ga_pixel(source, x, y), weight, *sum);
        }
    return result;
}

void reference_check_invariant(Ga *ga) {
    const ReferenceSpec *reference = reference_get_spec(ga->settings);
    int factor = MAX(reference->supersample, 1);
    CaseSettings *settings = reference_create_settings(ga->settings);
    settings->width *= factor;
    settings->height *= factor;
    Ga *instance = instance_new(ga->session, settings);
    instance->applied_reference = reference;
    if (factor == 1 && scene_spec_equals(pass_specs_resolve(ga->session, ga->settings),
                                         pass_specs_resolve(ga->session, settings)))
        return; // the case is its own reference, so the comparison could not fail

    instance_run_setup(instance);
    instance_draw_case(instance);
    const GaImage *expected = ga_picture(instance);
    expected = factor > 1 ? downsample_image(ga, expected, factor) : expected;
    GaTolerance tolerance = {.levels = (float)unwrap_number(reference->levels, 1),
                             .outliers = reference->outliers,
                             .loose_edges = reference->loose_edges};
    ga_expect_same(ga, "the image and its reference", ga_picture(ga), expected, tolerance);
}
