// The frames against calculus, and the lighting against changes that must not affect it.
#include "tangent_space.h"

// The same angles by other arithmetic: the last bit can tip a pixel's rounding.
static const GaTolerance rounding = {.levels = 1};

static void flat_map_neutral(Ga *ga) {
    if (ga_param_is(ga, "mapping", "normal") && ga_param(ga, "roll") == 0)
        ga_expect_same(ga, "a flat map and none", ga_picture(ga_variant(ga, "bump=0")),
                       ga_picture(ga_variant(ga, "mapping=none space=world")), rounding);
}

static void spaces_agree(Ga *ga) {
    const char *other = ga_param_is(ga, "space", "world") ? "tangent" : "world";
    ga_expect_same(ga, ga_format(ga, "this and %s space", other), ga_picture(ga),
                   ga_picture(ga_variant(ga, "space=%s", other)), rounding);
}

static void roll_rotates(Ga *ga) {
    if (ga_width(ga) != ga_height(ga))
        return;
    const GaImage *rolled = ga_picture(ga_variant(ga, "roll=%.9g", ga_param(ga, "roll") + 90));
    GaImage *back = ga_image(ga, rolled->width, rolled->height);
    for (int y = 0; y < back->height; y++)
        for (int x = 0; x < back->width; x++)
            back->pixels[y * back->width + x] = ga_pixel(rolled, back->width - 1 - y, x);
    // The fill rule and the snapping of vertices do not turn with the picture.
    ga_expect_same(ga, "this picture and a quarter turn undone", ga_picture(ga), back,
                   (GaTolerance){.levels = 3, .loose_edges = true});
}

static void frames_orthonormal(Ga *ga) {
    const Bricks *b = ga_state(ga);
    int broken = 0;
    for (const GaObject *object = b->objects; object < b->objects + OBJECTS; object++)
        for (int i = 0; i < object->mesh->vertex_count; i++) {
            const GaVertex *v = &object->mesh->vertices[i];
            vec3s tangent = ga_vec3(v->tangent[0], v->tangent[1], v->tangent[2]);
            broken +=
                !(fabsf(glms_vec3_norm(tangent) - 1) < 1e-5f &&
                  fabsf(glms_vec3_dot(tangent, v->normal)) < 1e-5f && fabsf(v->tangent[3]) == 1);
        }
    ga_expect_at_most(ga, "vertices whose frame is not orthonormal", broken, 0);
}

// On a torus about y, u runs round the ring: along (z, 0, -x), or against it where mirrored.
static void torus_analytic(Ga *ga) {
    if (ga_param_is(ga, "uvs", "degenerate"))
        return;
    const GaMesh *torus = ((const Bricks *)ga_state(ga))->objects[TORUS].mesh;
    bool mirrored = ga_param_is(ga, "uvs", "mirrored");
    float worst = 0;
    int wrong_handed = 0;
    for (int i = 0; i < torus->index_count; i++) {
        const GaVertex *v = &torus->vertices[torus->indices[i]];
        float sign = mirrored && (int)torus->indices[i] >= torus->vertex_count / 2 ? -1 : 1;
        vec3s exact = ga_vec3(sign * v->position.z, 0, -sign * v->position.x);
        worst = fmaxf(worst,
                      glms_vec3_angle(exact, ga_vec3(v->tangent[0], v->tangent[1], v->tangent[2])));
        wrong_handed += v->tangent[3] != sign;
    }
    // A vertex on a seam has triangles on one side only, whose chord is half a segment off.
    ga_expect_at_most(ga, "degrees from the analytic tangent", glm_deg(worst),
                      180.0 / TORUS_SEGMENTS + 0.01);
    ga_expect_at_most(ga, "corners of the wrong handedness", wrong_handed, 0);
}

// The frame from how position and uv change between neighbouring rays, with no vertex tangents.
static bool frame_from_rays(const GaRayScene *scene, const GaCamera *camera, int x, int y,
                            GaHit *hit, mat3s *frame) {
    *hit = ga_ray_through(scene, camera, x, y);
    vec3s moved[2];
    vec2s slid[2];
    for (int i = 0; i < 2; i++) {
        GaRay ray = ga_camera_ray(camera, x + (i ? 0.5f : 0.6f), y + (i ? 0.6f : 0.5f));
        GaHit beside = ga_ray_cast(scene, ray, INFINITY);
        moved[i] = glms_vec3_sub(beside.position, hit->position);
        slid[i] = glms_vec2_sub(beside.uv, hit->uv);
        if (hit->object < 0 || beside.object != hit->object || glms_vec2_norm(slid[i]) > 0.004f)
            return false; // an outline, a seam, or a surface seen edge on
    }
    float area = slid[0].x * slid[1].y - slid[1].x * slid[0].y;
    if (fabsf(area) < 1e-7f)
        return false; // degenerate UVs
    vec3s along_u = glms_vec3_sub(glms_vec3_scale(moved[0], slid[1].y / area),
                                  glms_vec3_scale(moved[1], slid[0].y / area));
    // What is seen of a surface keeps its orientation on the screen, unless the uv is mirrored.
    vec3s across = glms_vec3_normalize(glms_vec3_cross(hit->normal, along_u));
    frame->col[0] = glms_vec3_cross(across, hit->normal);
    frame->col[1] = glms_vec3_scale(across, copysignf(1, area));
    frame->col[2] = hit->normal;
    return true;
}

static vec2s march_relief(vec2s uv, vec3s to_eye, float depth) {
    const int steps = 48;
    vec2s step = glms_vec2_scale(ga_vec2(to_eye.x, to_eye.y), -depth / to_eye.z / steps);
    for (int i = 0; i < steps && 1 - (i + 0.5f) / steps > brick_height(uv); i++)
        uv = glms_vec2_add(uv, step);
    return uv;
}

static bool trace_normal(Ga *ga, int x, int y, const void *scene, vec4s *expected) {
    const GaCamera *camera = &((const Bricks *)ga_state(ga))->camera;
    GaHit hit;
    mat3s frame;
    if (!frame_from_rays(scene, camera, x, y, &hit, &frame))
        return false;
    vec3s to_eye = glms_mat3_mulv(glms_mat3_transpose(frame),
                                  glms_vec3_normalize(glms_vec3_sub(camera->eye, hit.position)));
    float depth = ga_param_is(ga, "mapping", "none") ? 0 : RELIEF_DEPTH * ga_param(ga, "bump");
    if (ga_param_is(ga, "mapping", "parallax")) {
        if (to_eye.z < 0.6f)
            return false; // a ray that skims a brick may land on either side of it
        hit.uv = march_relief(hit.uv, to_eye, depth);
    }
    const float h = 0.01f;
    vec2s uv = hit.uv;
    vec3s bumped = {{brick_height(ga_vec2(uv.x - h, uv.y)) - brick_height(ga_vec2(uv.x + h, uv.y)),
                     brick_height(ga_vec2(uv.x, uv.y - h)) - brick_height(ga_vec2(uv.x, uv.y + h)),
                     2 * h / fmaxf(depth, 1e-9f)}};
    vec3s normal = glms_mat3_mulv(frame, glms_vec3_normalize(bumped));
    *expected = glms_vec4(glms_vec3_adds(glms_vec3_scale(normal, 0.5f), 0.5f), 1);
    return true;
}

static void normals_follow_relief(Ga *ga) {
    const Bricks *b = ga_state(ga);
    // The map is a sampled copy of the relief, and a facet's frame is up to half a segment from the
    // smooth one: some 5 degrees in all. A wrong frame is off by up to 70.
    ga_expect_predicted(ga, "mapped normals", ga_picture(ga_variant(ga, "show=normals")),
                        (GaPrediction){trace_normal, ga_ray_scene(ga, b->objects, OBJECTS),
                                       .step = 6, .levels = 12, .edge = 1});
}

const GaInvariant tangent_invariants[] = {
    {"flat_map_neutral", flat_map_neutral, "A flat normal map changes nothing"},
    {"spaces_agree", spaces_agree, "Lighting in tangent, view and world space gives one picture"},
    {"roll_rotates", roll_rotates,
     "Rolling the camera by 90 degrees only rotates a square picture"},
    {"frames_orthonormal", frames_orthonormal, "Every vertex has a sound frame, whatever its UVs"},
    {"torus_analytic", torus_analytic, "The computed tangents of a torus are its analytic ones"},
    {"normals_follow_relief", normals_follow_relief,
     "Each pixel's normal is that of the relief, in a frame that the CPU finds from rays"},
    {0},
};
