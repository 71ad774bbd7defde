// The tessellator's output, captured by transform feedback. GL fixes how many triangles there are
// and where the vertices of an edge lie, but not how the rings of vertices are joined.
#include "tessellation.h"

static GaMesh *captured(Ga *ga) {
    Tessellation *t = ga_state(ga);
    if (!t->captured)
        t->captured = ga_capture_mesh(ga, t->program, tessellation_submit);
    return t->captured;
}

static vec3s control_point(const Tessellation *t, int index) {
    return t->patches->vertices[t->patches->indices[index]].position;
}

static int segments(Ga *ga, vec3s at, float slack) {
    const Tessellation *t = ga_state(ga);
    float level = ga_param(ga, "level"), falloff = ga_param(ga, "falloff");
    if (falloff != 0)
        level *= slack * powf(4 / glms_vec3_distance(at, t->stage.camera.eye), falloff);
    int count = (int)ceilf(glm_clamp(level, 2, 63));
    if (ga_param_is(ga, "spacing", "equal"))
        return count;
    return count + (count % 2 != ga_param_is(ga, "spacing", "fractional_odd"));
}

// The band between two rings of a and b segments has a + b triangles. Each ring inwards is two
// segments a side shorter.
static int triangles_in_patch(int sides, int outer, int inner) {
    if (sides == 4)
        return outer + 4 * (inner - 2) + 2 * (inner - 2) * (inner - 2);
    int count = outer + inner % 2;
    for (int ring = inner - 2; ring > 0; ring -= 2)
        count += ring == 1 ? 3 : 6 * ring;
    return count;
}

static double specified_triangles(Ga *ga, float slack) {
    const Tessellation *t = ga_state(ga);
    static const int around[][4] = {[3] = {0, 1, 2}, [4] = {0, 1, 3, 2}, [16] = {0, 3, 15, 12}};
    int size = t->patch_size, sides = size == 3 ? 3 : 4;
    double total = 0;
    for (int first = 0; first < t->patches->index_count; first += size) {
        vec3s centre = GLMS_VEC3_ZERO;
        for (int i = 0; i < size; i++)
            centre = glms_vec3_muladds(control_point(t, first + i), 1.0f / size, centre);
        int outer = 0;
        for (int i = 0; i < sides; i++) {
            vec3s a = control_point(t, first + around[size][i]);
            vec3s b = control_point(t, first + around[size][(i + 1) % sides]);
            outer += segments(ga, glms_vec3_center(a, b), slack);
        }
        total += triangles_in_patch(sides, outer, segments(ga, centre, slack));
    }
    return total;
}

static void count_as_specified(Ga *ga) {
    // A level that pow() leaves within a thousandth of a whole number may be rounded either way.
    double least = specified_triangles(ga, 0.999f), most = specified_triangles(ga, 1.001f);
    ga_expect_near(ga, "triangles generated", ga_count(ga, GL_PRIMITIVES_GENERATED, "patches"),
                   (least + most) / 2, (most - least) / 2);
}

static void no_cracks(Ga *ga) {
    const Tessellation *t = ga_state(ga);
    ga_expect_watertight(ga, captured(ga), t->patch_size == 3 ? INFINITY : HALF_SIDE);
}

static float de_casteljau(const float *points, float t) {
    float p[4] = {points[0], points[1], points[2], points[3]};
    for (int left = 3; left > 0; left--)
        for (int i = 0; i < left; i++)
            p[i] = glm_lerp(p[i], p[i + 1], t);
    return p[0];
}

// The control points are evenly spaced in x and z, so those give u and v.
static float bezier_height(const Tessellation *t, vec3s p) {
    float rows[4];
    for (int row = 0; row < 4; row++) {
        float heights[4];
        for (int i = 0; i < 4; i++)
            heights[i] = control_point(t, 4 * row + i).y;
        rows[row] = de_casteljau(heights, 0.5f + p.x / (2 * HALF_SIDE));
    }
    return de_casteljau(rows, 0.5f - p.z / (2 * HALF_SIDE));
}

static float off_surface(const Tessellation *t, vec3s p) {
    vec3s local = glms_vec3_sub(p, ga_vec3(0, CENTRE_HEIGHT, 0));
    if (t->shape == SPHERE)
        return fabsf(glms_vec3_norm(local) - RADIUS);
    if (t->shape == BEZIER)
        return fabsf(p.y - bezier_height(t, p));
    if (t->shape == HILLS)
        return fabsf(p.y - 0.6f -
                     p.x * (p.x - 2) * (p.x + 2) * p.z * (p.z - 2) * (p.z + 2) / 20.25f);
    local = glms_vec3_rotate(local, glm_rad(-50), GLMS_XUP);
    return fabsf(hypotf(hypotf(local.x, local.z) - 1, local.y) - 0.4f);
}

static void on_surface(Ga *ga) {
    const Tessellation *t = ga_state(ga);
    const GaMesh *mesh = captured(ga);
    float farthest = 0, flat = 0;
    for (int i = 0; i < mesh->vertex_count; i++)
        farthest = fmaxf(farthest, off_surface(t, mesh->vertices[i].position));
    if (t->shape != PN) {
        ga_expect_at_most(ga, "the farthest vertex from the surface", farthest, 1e-4); // rounding
        return;
    }
    // PN triangles only guess at the ring from its normals, but guess far better than flat ones.
    for (int i = 0; i < t->patches->index_count; i++) {
        vec3s next = control_point(t, i % 3 == 2 ? i - 2 : i + 1);
        flat = fmaxf(flat, off_surface(t, glms_vec3_center(control_point(t, i), next)));
    }
    ga_expect_at_most(ga, "the error as a part of the flat triangles'", farthest / flat, 0.4);
}

static void drawn_as_captured(Ga *ga) {
    const Tessellation *t = ga_state(ga);
    GaObject object = {captured(ga), GLMS_MAT4_IDENTITY, .color = t->color};
    ga_expect_staged(ga, &t->stage, &object, 1, ga_param(ga, "wire"));
}

const GaInvariant tessellation_invariants[] = {
    {"count_as_specified", count_as_specified, "There are as many triangles as GL specifies"},
    {"no_cracks", no_cracks, "Every inner edge has a triangle on each side"},
    {"on_surface", on_surface, "The new vertices lie on the surface that the CPU works out"},
    {"drawn_as_captured", drawn_as_captured,
     "Rays against the captured triangles give the picture"},
    {0},
};
