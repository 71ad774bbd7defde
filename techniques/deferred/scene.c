// A field of objects under a swarm of lights. Both fill the same area, whatever their number.
#include "deferred.h"

enum { MIXED, POINT, SPOT, DIRECTIONAL }; // the choices of `kind`

// The i-th of `count` points that cover a disc evenly, as a sunflower's seeds do.
static vec3s on_disc(int i, int count, float radius, float turn, float height) {
    float angle = 2.399963f * i + turn, distance = radius * sqrtf((i + 0.3f) / count);
    return ga_vec3(distance * sinf(angle), height, distance * cosf(angle));
}

static void place_objects(Ga *ga, Scene *scene) {
    int count = ga_param_int(ga, "objects");
    GaMesh *shapes[] = {ga_mesh_sphere(ga, 20), ga_mesh_box(ga), ga_mesh_torus(ga, 0.4f, 18),
                        ga_mesh_cylinder(ga, 16)};
    static const struct {
        vec3s scale;
        float height, pitch;
    } poses[] = {{{{1, 1, 1}}, 0.97f, 0},
                 {{{0.7f, 0.7f, 0.7f}}, 0.65f, 0},
                 {{{0.85f, 0.85f, 0.85f}}, 0.95f, 50},
                 {{{0.55f, 1.2f, 0.55f}}, 1.15f, 0}};
    scene->object_count = count + 1;
    scene->objects = ga_alloc(ga, (size_t)count + 1, sizeof(GaObject));
    scene->objects[0] = (GaObject){ga_mesh_plane(ga, 1), ga_place((GaPlacement){.size = 11}),
                                   .color = {{0.4f, 0.4f, 0.4f}}};
    float size = fminf(0.8f, 2.1f / sqrtf(count));
    for (int i = 0; i < count; i++) {
        int shape = i % GA_COUNT(shapes);
        GaPlacement pose = {on_disc(i, count, 4, 0, size * poses[shape].height),
                            glms_vec3_scale(poses[shape].scale, size), .yaw = 47.0f * i,
                            .pitch = poses[shape].pitch};
        scene->objects[i + 1] =
            (GaObject){shapes[shape], ga_place(pose),
                       .color = glms_vec3_scale(ga_hue(0.29f * i, 0.5f), 0.85f)};
    }
    for (int i = 0; i < PANES; i++) {
        GaPlacement pose = {{{1.3f * i - 1.4f, 1.5f - 0.1f * i, 2.3f + 0.5f * i}},
                            {{0.95f, 1, 0.75f}},
                            .pitch = 90};
        scene->panes[i] = (GaObject){scene->objects[0].mesh, ga_place(pose),
                                     .color = ga_hue(0.55f - 0.28f * i, 0.85f)};
    }
}

static Light make_light(int kind, int i, int count) {
    float spacing = 4.4f / sqrtf(count);
    vec3s color = ga_hue(0.07f + 0.29f * i, 0.94f);
    if (kind == DIRECTIONAL)
        return (Light){
            .color = glms_vec3_scale(ga_hue(0.09f + 0.29f * i, 0.3f), 1.5f / powf(count, 1.3f)),
            .direction = glms_vec3_normalize(on_disc(i, count, 2, 4.2f, -1)),
            .cone = -2};
    if (kind == SPOT) {
        Light spot = {on_disc(i, count, 4.2f, 1, 1.5f * spacing), .range = 3.2f * spacing,
                      .color = glms_vec3_scale(color, 4.5f), .cone = 0.84f};
        spot.direction = glms_vec3_normalize(on_disc(i, count, 0.3f, 4, -1));
        return spot;
    }
    // Every fourth light hovers, so that even a swarm of small ones reaches the objects' tops.
    float height = 0.5f * spacing + (i % 4 == 2 ? 0.35f * (1 + i % 3) : 0);
    return (Light){on_disc(i, count, 4.6f, 1, height), .range = 0.2f + 2 * spacing,
                   .color = glms_vec3_scale(color, 3), .cone = -2};
}

static void place_lights(Ga *ga, Scene *scene) {
    int count = ga_param_int(ga, "lights"), chosen = ga_param_int(ga, "kind");
    bool odd = ga_param_is(ga, "subset", "odd"), even = ga_param_is(ga, "subset", "even");
    scene->ambient = odd ? 0 : 0.12f;
    scene->lights = ga_alloc(ga, (size_t)count, sizeof(Light));
    for (int i = odd; i < count; i += odd || even ? 2 : 1) {
        int kind = chosen != MIXED ? chosen : i == 0 ? DIRECTIONAL : i % 5 == 3 ? SPOT : POINT;
        scene->lights[scene->light_count++] = make_light(kind, i, count);
        scene->directional_count += kind == DIRECTIONAL;
    }
}

Scene scene_new(Ga *ga) {
    Scene scene = {
        .camera = ga_camera(
            ga,
            (GaCameraDesc){{{0, 5.2f, 7}}, {{0, -0.2f, 0.7f}}, .fov = 42, .near = 2, .far = 22})};
    place_objects(ga, &scene);
    place_lights(ga, &scene);
    return scene;
}
