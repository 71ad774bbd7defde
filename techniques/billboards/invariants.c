// The geometry shader's quads and triangles against the CPU's.
#include "billboards.h"

static void methods_agree(Ga *ga) {
    const Billboards *b = ga_state(ga);
    if (b->count == 0)
        return;
    // Corners that differ in the last bit may snap a subpixel apart, and the filter then steps.
    ga_expect_same(ga, "the shader's quads and the CPU's", ga_picture(ga),
                   ga_picture(ga_variant(ga, "method=%s", b->quads ? "geometry" : "cpu")),
                   (GaTolerance){.levels = 3});
}

typedef struct {
    const GaMesh *quads;
    const GaImage *bare, *depths; // of the scene without trees
} Backdrop;

// Lays every tree that the pixel's ray passes through over the backdrop, from back to front.
static bool predict(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Backdrop *backdrop = data;
    const Billboards *b = ga_state(ga);
    GaRay ray = ga_camera_ray(&b->stage.camera, x + 0.5f, y + 0.5f);
    *expected = ga_pixel(backdrop->bare, x, y);
    for (int i = 0; i < b->count; i++) {
        const GaVertex *quad = &backdrop->quads->vertices[4 * i];
        vec3s u = glms_vec3_sub(quad[1].position, quad[0].position);
        vec3s v = glms_vec3_sub(quad[2].position, quad[0].position), n = glms_vec3_cross(u, v);
        vec3s start = glms_vec3_sub(ray.origin, quad[0].position);
        vec3s at = glms_vec3_muladds(
            ray.direction, -glms_vec3_dot(n, start) / glms_vec3_dot(n, ray.direction), start);
        vec2s uv = ga_vec2(glms_vec3_dot(at, u) / glms_vec3_norm2(u),
                           glms_vec3_dot(at, v) / glms_vec3_norm2(v));
        if (uv.x < 0 || uv.y < 0 || uv.x > 1 || uv.y > 1 ||
            ga_project(&b->stage.camera, glms_vec3_add(at, quad[0].position)).z >
                ga_pixel(backdrop->depths, x, y).x)
            continue;
        vec4s sprite = ga_sample(b->sprites[i % SPECIES], uv);
        *expected = glms_vec4_muladds(*expected, 1 - sprite.w, sprite);
    }
    return true;
}

static void rays_agree(Ga *ga) {
    const Billboards *b = ga_state(ga);
    if (b->count == 0)
        return;
    Ga *bare = ga_variant(ga, "trees=0");
    Backdrop backdrop = {billboards_quads(ga), ga_picture(bare),
                         ga_read_depth(ga, ga_screen(bare))};
    // The filter is good to two levels and each blend to one, and outlines overlap.
    ga_expect_predicted(ga, "the trees and rays through them", ga_picture(ga),
                        (GaPrediction){predict, &backdrop, .step = 5, .levels = 6});
}

// Cuts at the midpoints, again and again, where the shader walks along rows.
static void split(GaMesh *mesh, vec3s a, vec3s b, vec3s c, int times) {
    if (times == 0) {
        for (int i = 0; i < 3; i++, mesh->index_count++) {
            vec3s out = glms_vec3_normalize(i == 0 ? a : i == 1 ? b : c);
            mesh->vertices[mesh->index_count] =
                (GaVertex){glms_vec3_muladds(out, GLOBE_RADIUS, GLOBE_CENTRE), .normal = out};
            mesh->indices[mesh->index_count] = (uint32_t)mesh->index_count;
        }
        return;
    }
    vec3s ab = glms_vec3_center(a, b), bc = glms_vec3_center(b, c), ca = glms_vec3_center(c, a);
    split(mesh, a, ab, ca, times - 1);
    split(mesh, ab, b, bc, times - 1);
    split(mesh, ca, bc, c, times - 1);
    split(mesh, ab, bc, ca, times - 1);
}

static void subdivision_agrees(Ga *ga) {
    const Billboards *b = ga_state(ga);
    if (!b->subdivide)
        return;
    int times = ga_param_int(ga, "subdivisions"),
        corners = b->icosahedron->index_count << 2 * times;
    GaObject globe = {ga_mesh(ga, corners, corners), GLMS_MAT4_IDENTITY, .color = GLOBE_COLOR};
    globe.mesh->index_count = 0;
    const GaVertex *v = b->icosahedron->vertices;
    const uint32_t *face = b->icosahedron->indices;
    for (int i = 0; i < b->icosahedron->index_count; i += 3)
        split(globe.mesh, v[face[i]].position, v[face[i + 1]].position, v[face[i + 2]].position,
              times);
    ga_expect_staged(ga_variant(ga, "trees=0"), &b->stage, &globe, 1, GLOBE_WIRE);

    const GaMesh *captured = ga_capture_mesh(ga, b->subdivide, billboards_submit_globe);
    ga_expect_near(ga, "triangles", captured->index_count / 3.0, corners / 3.0, 0);
    ga_expect_watertight(ga, captured, INFINITY);
}

const GaInvariant billboards_invariants[] = {
    {"methods_agree", methods_agree, "The geometry shader's quads equal quads built on the CPU"},
    {"rays_agree", rays_agree,
     "Each pixel is the blend of the sprites that its ray passes through"},
    {"subdivision_agrees", subdivision_agrees,
     "The globe is the closed mesh that the CPU subdivides"},
    {0},
};
