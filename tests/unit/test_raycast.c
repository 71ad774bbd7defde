// Compares the ray caster with a brute-force search in double precision.
#include <glassay/object.h>
#include <glib.h>

#include "tests/unit/unit.h"

// A stub for the session, which needs GL.
struct Ga {
    GPtrArray *memory;
};

void *ga_alloc(Ga *ga, size_t count, size_t size) {
    g_ptr_array_add(ga->memory, g_malloc0_n(MAX(count, 1), size));
    return ga->memory->pdata[ga->memory->len - 1];
}

static vec3s generate_point(uint32_t *random_state, float extent) {
    vec3s point;
    for (int i = 0; i < 3; i++)
        point.raw[i] = ga_random_in(random_state, -extent, extent);
    return point;
}

// Each triangle is `shrink` times as far out as the previous one; below 1, the tree is deep.
static GaMesh *generate_triangle_soup(Ga *ga, uint32_t *random_state, int triangle_count,
                                      float shrink) {
    GaMesh *mesh = ga_alloc(ga, 1, sizeof *mesh);
    mesh->vertex_count = mesh->index_count = 3 * triangle_count;
    mesh->vertices = ga_alloc(ga, (size_t)mesh->vertex_count, sizeof *mesh->vertices);
    mesh->indices = ga_alloc(ga, (size_t)mesh->index_count, sizeof *mesh->indices);
    float scale = 1;
    for (int i = 0; i < mesh->index_count; scale *= shrink) {
        vec3s center = generate_point(random_state, scale);
        float size = scale * (ga_random(random_state) < 0.05f ? 2 : 0.3f);
        for (int end = i + 3; i < end; i++) {
            mesh->vertices[i].position = glms_vec3_add(center, generate_point(random_state, size));
            mesh->indices[i] = (uint32_t)i;
        }
    }
    return mesh;
}

static double compute_signed_volume(vec3s apex, const vec3s base[3]) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        sum += ((double)base[0].raw[i] - apex.raw[i]) *
               (((double)base[1].raw[j] - apex.raw[j]) * ((double)base[2].raw[k] - apex.raw[k]) -
                ((double)base[1].raw[k] - apex.raw[k]) * ((double)base[2].raw[j] - apex.raw[j]));
    }
    return sum;
}

// A line goes through a triangle if it passes all three edges on the same side.
static double find_nearest_hit(const GaMesh *mesh, vec3s start, vec3s target) {
    double nearest = 1;
    for (const GaVertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v += 3) {
        const vec3s corners[] = {v[0].position, v[1].position, v[2].position};
        int positive_count = 0;
        for (int i = 0; i < 3; i++)
            positive_count += compute_signed_volume(
                                  start, (vec3s[]){target, corners[i], corners[(i + 1) % 3]}) > 0;
        double start_volume = compute_signed_volume(start, corners),
               end_volume = compute_signed_volume(target, corners);
        if (positive_count % 3 == 0 && start_volume * end_volume < 0)
            nearest = fmin(nearest, start_volume / (start_volume - end_volume));
    }
    return nearest;
}

static void rays_find_the_nearest_triangle(void **state) {
    (void)state;
    uint32_t random_state = 1;
    int hit_count = 0;
    for (int iteration = 0; iteration < 60; iteration++) {
        g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
        Ga ga = {memory};
        GaObject object = {generate_triangle_soup(&ga, &random_state,
                                                  iteration < 30 ? iteration : 400,
                                                  iteration % 2 ? 1 : 0.97f),
                           .model = GLMS_MAT4_IDENTITY_INIT};
        const GaRayScene *scene = ga_ray_scene(&ga, &object, 1);
        for (int i = 0; i < 50; i++) {
            vec3s start = generate_point(&random_state, 2),
                  target = generate_point(&random_state, 1);
            double expected = find_nearest_hit(object.mesh, start, target);
            GaHit hit = ga_ray_cast(scene, (GaRay){start, glms_vec3_sub(target, start)}, 1);
            assert_int_equal(hit.object, expected < 1 ? 0 : -1);
            assert_float_equal(hit.distance, expected, 1e-3);
            hit_count += hit.object == 0;
        }
    }
    assert_in_range(hit_count, 500, 2500);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rays_find_the_nearest_triangle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
