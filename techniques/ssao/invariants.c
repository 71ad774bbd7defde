// Occlusion against rays, which see the real scene and not only its depth buffer.
#include "ssao.h"

static void plane_is_open(Ga *ga) {
    Ga *bare = ga_variant(ga, "bare=true show=sampled width=%d height=%d",
                          ga_groups(ga_width(ga), 2), ga_groups(ga_height(ga), 2));
    const GaImage *open = ga_picture(bare);
    float least = 1;
    for (int i = 0; i < open->width * open->height; i++)
        least = fminf(least, open->pixels[i].x);
    ga_expect_at_least(ga, "the least open pixel of a bare floor", least, 0.995); // a level
}

// The share of cosine-weighted rays that meet something within `radius`. A point on the unit
// sphere plus the normal has that distribution.
static float traced_occlusion(const GaRayScene *scene, const GaHit *hit, float radius) {
    enum { RAYS = 24 };
    vec3s origin = glms_vec3_muladds(hit->normal, 0.01f, hit->position);
    float blocked = 0;
    for (int i = 0; i < RAYS; i++) {
        float y = 1 - (2 * i + 1.0f) / RAYS, ring = sqrtf(1 - y * y), angle = 2.399963f * i;
        vec3s direction =
            glms_vec3_add(hit->normal, ga_vec3(ring * cosf(angle), y, ring * sinf(angle)));
        blocked +=
            ga_ray_cast(scene, (GaRay){origin, glms_vec3_normalize(direction)}, radius).object >= 0;
    }
    return blocked / RAYS;
}

static void follows_rays(Ga *ga) {
    const Ssao *s = ga_state(ga);
    if (ga_param_bool(ga, "bare"))
        return;
    const GaImage *open =
        ga_read(ga, ga_param_is(ga, "show", "sampled") ? s->sampled : s->blurred, 0);
    const GaRayScene *scene = ga_ray_scene(ga, s->objects, s->object_count);
    float radius = ga_param(ga, "radius"), crease = 0, creases = 0, clear = 0, clears = 0;
    int step = 1 + open->width / 32;
    for (int y = step / 2; y < open->height; y += step)
        for (int x = y / step % step; x < open->width; x += step) {
            GaHit hit;
            if (!ga_hit_at_pixel(scene, &s->camera, x, y, &hit) || hit.object < 0)
                continue;
            float traced = traced_occlusion(scene, &hit, radius),
                  drawn = 1 - ga_pixel(open, x, y).x;
            if (traced > 0.25f)
                crease += drawn / traced, creases++;
            else if (traced == 0)
                clear += drawn * drawn, clears++;
        }
    // The depth buffer lacks hidden surfaces, and weights what it has in its own way.
    ga_expect_near(ga, "occlusion in creases, as a share of the rays'", crease / creases, 1, 0.4);
    ga_expect_at_most(ga, "root mean square occlusion where every ray escapes",
                      sqrtf(clear / clears), 0.04);
}

// The mean, and the grain: how far the 16 places of a block differ from it, each over the whole
// picture. The scene itself favours no place, so that is the mark of the spirals.
static vec2s mean_and_grain(const GaImage *image) {
    double places[16] = {0}, mean = 0, squares = 0;
    int columns = image->width / 4, rows = image->height / 4;
    for (int y = 0; y < 4 * rows; y++)
        for (int x = 0; x < 4 * columns; x++)
            places[x % 4 + y % 4 * 4] += ga_pixel(image, x, y).x / (double)(columns * rows);
    for (int i = 0; i < 16; i++)
        mean += places[i] / 16;
    for (int i = 0; i < 16; i++)
        squares += (places[i] - mean) * (places[i] - mean);
    return ga_vec2(mean, sqrt(squares / 16));
}

static void blur_smooths(Ga *ga) {
    const Ssao *s = ga_state(ga);
    if (ga_param_is(ga, "show", "sampled") || ga_param_bool(ga, "bare"))
        return;
    vec2s before = mean_and_grain(ga_read(ga, s->sampled, 0));
    vec2s after = mean_and_grain(ga_read(ga, s->blurred, 0));
    ga_expect_near(ga, "change in the mean", after.x - before.x, 0, 0.004); // a level
    // Some stays at outlines, where a block is cut short. A quarter of a level is the scene's own.
    ga_expect_at_most(ga, "grain that is left", after.y, 0.1 * before.y + 0.001);
}

const GaInvariant ssao_invariants[] = {
    {"plane_is_open", plane_is_open, "An open plane is not occluded"},
    {"follows_rays", follows_rays,
     "Creases are about as dark as rays find, and open places stay open"},
    {"blur_smooths", blur_smooths, "The blur removes the grain and keeps the mean"},
    {0},
};
