// Comparison of an image with per-pixel predictions, and helpers for predictors.
#include <glassay/reference.h>

static bool is_explained_by_edge(Ga *ga, const GaPrediction *prediction, int x, int y, vec4s actual,
                                 vec4s expected) {
    vec4s low = expected, high = expected;
    for (int v = y - prediction->edge; v <= y + prediction->edge; v++)
        for (int u = x - prediction->edge; u <= x + prediction->edge; u++) {
            if (!prediction->predict(ga, u, v, prediction->data, &expected))
                return true;
            low = glms_vec4_minv(low, expected);
            high = glms_vec4_maxv(high, expected);
            vec4s nearest = glms_vec4_minv(glms_vec4_maxv(actual, low), high);
            if (ga_levels_apart(actual, nearest) <= prediction->levels)
                return true;
        }
    return false;
}

void ga_expect_predicted(Ga *ga, const char *metric_name, const GaImage *image,
                         GaPrediction prediction) {
    int step = prediction.step > 0 ? prediction.step : 1, compared_count = 0, max_x = 0, max_y = 0;
    float max_difference = 0;
    for (int top = 0; top < image->height; top += step)
        for (int left = 0; left < image->width; left += step) {
            // Staggered, so that every row and column is sampled.
            int x = left + top / step % step, y = top + left / step % step;
            vec4s expected;
            if (x >= image->width || y >= image->height ||
                !prediction.predict(ga, x, y, prediction.data, &expected))
                continue;
            float difference = ga_levels_apart(ga_pixel(image, x, y), expected);
            // Once one pixel has failed, only a larger difference needs the search.
            if (prediction.edge > 0 && difference > fmaxf(max_difference, prediction.levels) &&
                isfinite(difference) &&
                is_explained_by_edge(ga, &prediction, x, y, ga_pixel(image, x, y), expected))
                continue;
            if (compared_count++ == 0 || difference > max_difference)
                max_difference = difference, max_x = x, max_y = y;
        }
    if (compared_count == 0) {
        ga_expect_at_least(ga, ga_format(ga, "%s: pixels compared", metric_name), compared_count,
                           1);
        return;
    }
    // y is reported from the top, as an image viewer shows it.
    ga_expect_at_most(ga,
                      ga_format(ga, "%s: maximum difference in 1/255, at (%d, %d), of %d pixels",
                                metric_name, max_x, image->height - 1 - max_y, compared_count),
                      max_difference, prediction.levels);
}

GaHit ga_ray_through(const GaRayScene *scene, const GaCamera *camera, int x, int y) {
    return ga_ray_cast(scene, ga_camera_ray(camera, x + 0.5f, y + 0.5f), INFINITY);
}

bool ga_in_shadow(const GaRayScene *scene, GaHit hit, vec4s light) {
    vec3s origin = glms_vec3_add(hit.position, glms_vec3_scale(hit.normal, 1e-3f));
    GaRay ray = {origin, glms_vec3_sub(glms_vec3(light), glms_vec3_scale(origin, light.w))};
    return ga_ray_cast(scene, ray, light.w != 0 ? 1 : INFINITY).object >= 0;
}

bool ga_hit_at_pixel(const GaRayScene *scene, const GaCamera *camera, int x, int y, GaHit *hit) {
    *hit = ga_ray_through(scene, camera, x, y);
    for (int i = 0; i < 4; i++) {
        GaRay ray = ga_camera_ray(camera, x + (i & 1 ? 0.75f : 0.25f), y + (i & 2 ? 0.75f : 0.25f));
        GaHit offset_hit = ga_ray_cast(scene, ray, INFINITY);
        if (offset_hit.object != hit->object ||
            (hit->object >= 0 && glms_vec3_dot(offset_hit.normal, hit->normal) < 0.995f))
            return false;
    }
    return true;
}

vec4s ga_sample(const GaImage *image, vec2s uv) {
    float u = uv.x * image->width - 0.5f, v = uv.y * image->height - 0.5f;
    int x = (int)floorf(u), y = (int)floorf(v);
    return glms_vec4_lerp(
        glms_vec4_lerp(ga_pixel(image, x, y), ga_pixel(image, x + 1, y), u - x),
        glms_vec4_lerp(ga_pixel(image, x, y + 1), ga_pixel(image, x + 1, y + 1), u - x), v - y);
}

vec4s ga_srgb_pixel(vec3s linear) {
    vec4s pixel = glms_vec4_clamp(glms_vec4(linear, 1), 0, 1);
    for (int c = 0; c < 3; c++)
        pixel.raw[c] = pixel.raw[c] < 0.0031308f ? 12.92f * pixel.raw[c]
                                                 : 1.055f * powf(pixel.raw[c], 1 / 2.4f) - 0.055f;
    return pixel;
}
