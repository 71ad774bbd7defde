// The default scene of geometry techniques, and its verification by ray casting.
#include <glassay/glassay.h>

enum { MAX_RAYS_PER_ROW = 64 };

GaStage ga_stage(Ga *ga, GaCameraDesc camera) {
    camera.near = camera.near != 0 ? camera.near : 0.5f;
    return (GaStage){
        ga_camera(ga, camera),
        {ga_mesh_plane(ga, 1), ga_place((GaPlacement){.size = 5}), {{0.5f, 0.48f, 0.44f}}, 1},
        {{0.62f, 0.72f, 0.85f, 1}},
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/lit.frag"})};
}

void ga_draw_stage(Ga *ga, const GaStage *stage, const GaTarget *target, const GaObject *objects,
                   int count) {
    ga_pass(ga, (GaPass){"stage", target, .clear = stage->sky, .depth_test = true, .cull = true});
    if (!stage->floor.mesh && count == 0)
        return;
    ga_use(ga, stage->program);
    ga_uniform_camera(ga, &stage->camera);
    ga_draw_objects(ga, &stage->floor, stage->floor.mesh != NULL);
    if (count > 0)
        ga_draw_objects(ga, objects, count);
}

// The model of glassay/lighting.glsl, as displayed.
static vec4s compute_lit_color(vec3s albedo, vec3s normal, vec3s view) {
    vec3s sun = ga_vec3(0.48f, 0.8f, 0.36f),
          halfway = glms_vec3_normalize(glms_vec3_sub(sun, view));
    vec3s ambient = glms_vec3_lerp(ga_vec3(0.07f, 0.06f, 0.05f), ga_vec3(0.17f, 0.20f, 0.26f),
                                   0.5f + 0.5f * normal.y);
    float highlight = 0.35f * powf(fmaxf(glms_vec3_dot(normal, halfway), 0), 48);
    return ga_srgb_pixel(glms_vec3_muladds(glms_vec3_adds(albedo, highlight),
                                           0.85f * fmaxf(glms_vec3_dot(normal, sun), 0),
                                           glms_vec3_mul(albedo, ambient)));
}

// The checker pattern and the wireframe only darken, so they give a range. Three levels cover
// rounding, and normals interpolated between vertices that were snapped to the subpixel grid.
static bool matches_object_color(vec4s pixel, const GaObject *object, GaHit hit, vec3s view,
                                 float wire) {
    if (glms_vec3_eq(object->color, 0))
        return true;
    vec3s darkest = glms_vec3_scale(object->color, object->checker > 0 ? 0.6f : 1 - wire);
    vec4s low = compute_lit_color(darkest, hit.normal, view),
          high = compute_lit_color(object->color, hit.normal, view);
    return ga_levels_apart(pixel, glms_vec4_minv(glms_vec4_maxv(pixel, low), high)) <= 3;
}

void ga_expect_staged(Ga *ga, const GaStage *stage, const GaObject *objects, int count,
                      float wire) {
    GaObject *all_objects = ga_alloc(ga, (size_t)count + 1, sizeof *all_objects);
    for (int i = 0; i <= count; i++)
        all_objects[i] = i < count ? objects[i] : stage->floor;
    const GaRayScene *scene = ga_ray_scene(ga, all_objects, count + (stage->floor.mesh != NULL));
    const GaImage *image = ga_picture(ga), *depths = ga_read_depth(ga, ga_screen(ga));
    int step = (int)ceilf(fmaxf(image->width, image->height) / MAX_RAYS_PER_ROW);
    double hit_count = 0, mismatch_count = 0;
    for (int y = 0; y < image->height; y += step)
        for (int x = y / step % step; x < image->width; x += step) {
            GaRay ray = ga_camera_ray(&stage->camera, x + 0.5f, y + 0.5f);
            GaHit hit = ga_ray_cast(scene, ray, INFINITY);
            vec4s pixel = ga_pixel(image, x, y);
            if (hit.object < 0) {
                mismatch_count += ga_levels_apart(pixel, stage->sky) > 1;
                continue;
            }
            hit_count += hit.object < count;
            // 1 - depth is close to near / distance, so this allows 0.5% of the distance.
            float depth = ga_project(&stage->camera, hit.position).z;
            mismatch_count +=
                !(fabsf(ga_pixel(depths, x, y).x - depth) <= 0.005f * (1 - depth)) ||
                !matches_object_color(pixel, &all_objects[hit.object], hit, ray.direction, wire);
        }
    ga_expect_at_least(ga, "count of rays that hit an object", hit_count, 1);
    // A pixel's centre within a subpixel step of an edge may fall on either side of it.
    ga_expect_at_most(ga, "count of rays whose depth or colour differs from the image",
                      mismatch_count, 3 + floor(hit_count / 100));
}
