// The ink against the silhouettes and creases that neighbouring rays find.
#include "outline.h"

static const GaRayScene *trace(Ga *ga) {
    return ga_ray_scene(ga, ((const Outline *)ga_state(ga))->objects, OBJECTS);
}

// Red is the share of each pixel's brightness that the ink took.
static const GaImage *ink(Ga *ga) {
    const GaImage *with = ga_picture(ga_variant(ga, "x_ray=false"));
    const GaImage *without = ga_picture(ga_variant(ga, "x_ray=false method=none"));
    GaImage *image = ga_image(ga, with->width, with->height);
    for (int i = 0; i < with->width * with->height; i++)
        image->pixels[i].x = 1 - with->pixels[i].x / without->pixels[i].x;
    return image;
}

// How far apart two hits are along the view, as a share of the nearer one's distance.
static float gap(GaHit a, GaHit b) {
    return a.object < 0 && b.object < 0
               ? 0
               : fabsf(a.distance - b.distance) / fminf(a.distance, b.distance);
}

static bool trace_clean(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const GaCamera *camera = &((const Outline *)ga_state(ga))->camera;
    GaHit hit = ga_ray_through(scene, camera, x, y),
          right = ga_ray_through(scene, camera, x + 1, y),
          above = ga_ray_through(scene, camera, x, y + 1);
    *expected = GLMS_VEC4_ZERO;
    if (right.object != hit.object || above.object != hit.object)
        return false;
    return hit.object < 0 || (gap(hit, right) < 0.02f && gap(hit, above) < 0.02f &&
                              glms_vec3_dot(hit.normal, right.normal) > 0.9f &&
                              glms_vec3_dot(hit.normal, above.normal) > 0.9f);
}

static void ink_on_edges(Ga *ga) {
    int reach = ga_param_int(ga, "line") * (ga_param_is(ga, "method", "hull") ? 3 : 1) + 1;
    ga_expect_predicted(ga, "ink away from edges", ink(ga),
                        (GaPrediction){trace_clean, trace(ga), .step = 6, .edge = reach});
}

static bool inked_near(const GaImage *image, int x, int y) {
    for (int i = 0; i < 16; i++)
        if (ga_pixel(image, x - 1 + i % 4, y - 1 + i / 4).x > 0.9f)
            return true;
    return false;
}

// Walks every twelfth row, and counts the plain edges between one pixel and the next.
static void edges_inked(Ga *ga) {
    if (ga_param_is(ga, "method", "none"))
        return;
    const GaCamera *camera = &((const Outline *)ga_state(ga))->camera;
    const GaRayScene *scene = trace(ga);
    const GaImage *image = ink(ga);
    bool creases = ga_param_is(ga, "method", "edges");
    // A hull's rim is its far side, which shows only where nothing stands within the object's
    // depth.
    float plain = ga_param_is(ga, "method", "hull") ? 0.25f : 0.04f * ga_param(ga, "line");
    int edges = 0, missed = 0;
    for (int y = 6; y < image->height; y += 12) {
        GaHit left = ga_ray_through(scene, camera, 0, y), right;
        for (int x = 1; x < image->width; x++, left = right) {
            right = ga_ray_through(scene, camera, x, y);
            bool crease = left.object >= 0 && right.object >= 0 &&
                          glms_vec3_dot(left.normal, right.normal) < 0.3f;
            if (gap(left, right) > plain || (creases && crease)) {
                edges++;
                missed += !inked_near(image, x - 1, y);
            }
        }
    }
    ga_expect_at_least(ga, "edges that the rows cross", edges, 1);
    ga_expect_at_most(ga, "of those, edges without ink", missed, 0);
}

static bool trace_tone(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const Outline *o = ga_state(ga);
    GaHit hit = ga_ray_through(scene, &o->camera, x, y);
    if (hit.object < 0)
        return false;
    float sun = glms_vec3_dot(hit.normal, ga_vec3(-0.48f, 0.64f, 0.6f));
    *expected = ga_srgb_pixel(glms_vec3_scale(o->objects[hit.object].color, sun > 0.72f  ? 1
                                                                            : sun > 0.2f ? 0.65f
                                                                                         : 0.3f));
    return fabsf(sun - 0.72f) > 0.06f && fabsf(sun - 0.2f) > 0.06f; // the steps are blended
}

static void three_tones(Ga *ga) {
    if (ga_param_is(ga, "shading", "toon"))
        ga_expect_predicted(
            ga, "tones", ga_picture(ga_variant(ga, "x_ray=false method=none")),
            (GaPrediction){trace_tone, trace(ga), .step = 6, .levels = 1, .edge = 2});
}

typedef struct {
    const GaRayScene *all, *ring;
} Scenes;

static bool trace_hidden(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const GaCamera *camera = &((const Outline *)ga_state(ga))->camera;
    const Scenes *scenes = data;
    bool hidden = ga_ray_through(scenes->ring, camera, x, y).object >= 0 &&
                  ga_ray_through(scenes->all, camera, x, y).object != RING;
    *expected = ga_vec4(hidden, 0, 0, 0);
    return true;
}

static void x_ray_shows_hidden(Ga *ga) {
    if (!ga_param_bool(ga, "x_ray"))
        return;
    const GaImage *with = ga_picture(ga), *without = ga_picture(ga_variant(ga, "x_ray=false"));
    GaImage *changed = ga_image(ga, with->width, with->height);
    for (int i = 0; i < with->width * with->height; i++)
        changed->pixels[i].x = ga_levels_apart(with->pixels[i], without->pixels[i]) > 0;
    Scenes scenes = {trace(ga),
                     ga_ray_scene(ga, &((const Outline *)ga_state(ga))->objects[RING], 1)};
    // A hull hides a rim of the ring as well.
    int edge = ga_param_is(ga, "method", "hull") ? 4 * ga_param_int(ga, "line") : 1;
    ga_expect_predicted(ga, "pixels that x-rays change", changed,
                        (GaPrediction){trace_hidden, &scenes, .step = 4, .edge = edge});
}

const GaInvariant outline_invariants[] = {
    {"ink_on_edges", ink_on_edges, "All ink lies on a true silhouette or crease"},
    {"edges_inked", edges_inked,
     "Every plain silhouette is inked, and every crease where normals are used"},
    {"three_tones", three_tones, "Toon shading gives the tone that the CPU picks from the normal"},
    {"x_ray_shows_hidden", x_ray_shows_hidden,
     "X-rays change just the pixels where the ring is hidden"},
    {0},
};
