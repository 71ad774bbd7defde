// The triangles that the GPU really drew, captured by transform feedback, against the height map.
#include "terrain.h"

enum { SAMPLES_ACROSS = 48 };

static GaObject captured(Ga *ga) {
    Terrain *t = ga_state(ga);
    if (!t->captured)
        t->captured = ga_capture_mesh(ga, t->program, terrain_submit);
    return (GaObject){t->captured, .model = GLMS_MAT4_IDENTITY};
}

static void no_cracks(Ga *ga) {
    ga_expect_watertight(ga, captured(ga).mesh, HALF_SIDE);
}

// A plumb line through each sample finds the drawn ground, and both points are projected.
static void error_within_limit(Ga *ga) {
    const Terrain *t = ga_state(ga);
    const GaCamera *camera = &t->stage.camera;
    GaObject ground = captured(ga);
    const GaRayScene *scene = ga_ray_scene(ga, &ground, 1);
    int step = t->cells / SAMPLES_ACROSS | 1; // odd, so as not to keep to the patches' vertices
    float worst = NAN;
    for (int z = 1; z < t->cells; z += step)
        for (int x = 1; x < t->cells; x += step) {
            vec3s truth = terrain_point(t, x, z, terrain_height(t, x, z));
            vec3s seen = ga_project(camera, truth);
            if (seen.x < 0 || seen.y < 0 || seen.z < 0 || seen.x > camera->width ||
                seen.y > camera->height || seen.z > 1)
                continue;
            // A hair to one side, as a ray along an edge can slip between two triangles.
            GaHit hit = ga_ray_cast(
                scene, (GaRay){{{truth.x + 3e-5f, 4, truth.z + 1e-5f}}, {{0, -1, 0}}}, INFINITY);
            vec3s drawn = ga_project(camera, hit.position);
            worst = fmaxf(worst,
                          hit.object < 0 ? INFINITY : hypotf(drawn.x - seen.x, drawn.y - seen.y));
        }
    float limit = ga_param_is(ga, "lod", "none") ? 0 : ga_param(ga, "error");
    ga_expect_at_most(ga, "pixels that the ground has moved", worst,
                      limit + 1e-4f * camera->height); // for that hair
}

static void drawn_as_captured(Ga *ga) {
    const Terrain *t = ga_state(ga);
    GaObject ground = captured(ga);
    ga_expect_staged(ga, &t->stage, &ground, 1, 0);
}

const GaInvariant terrain_invariants[] = {
    {"no_cracks", no_cracks, "Every inner edge has a triangle on each side"},
    {"error_within_limit", error_within_limit, "No sample moves by more than the stated pixels"},
    {"drawn_as_captured", drawn_as_captured, "Rays against the captured triangles give the depths"},
    {0},
};
