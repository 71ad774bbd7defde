// Invariants on triangle meshes. In a surface without cracks, each edge occurs in both directions.
#include <glassay/glassay.h>
#include <stdlib.h>

// Two patches may compute a shared vertex in different orders, and so differ in its last bits.
static const float weld_distance = 1e-4f;

typedef struct {
    vec3s from, to;
    float key; // the same for an edge and its reverse, so that sorting makes them adjacent
} Edge;

static int compare_edge_keys(const void *a, const void *b) {
    float x = ((const Edge *)a)->key, y = ((const Edge *)b)->key;
    return (x > y) - (x < y);
}

static bool are_coincident(vec3s a, vec3s b) {
    return glms_vec3_distance2(a, b) <= weld_distance * weld_distance;
}

static bool has_reverse_edge(const Edge *edges, int count, int i) {
    for (int step = -1; step <= 1; step += 2)
        for (int j = i + step; j >= 0 && j < count; j += step) {
            if (!(fabsf(edges[j].key - edges[i].key) <= 2 * weld_distance))
                break;
            if (are_coincident(edges[i].from, edges[j].to) &&
                are_coincident(edges[i].to, edges[j].from))
                return true;
        }
    return false;
}

void ga_expect_watertight(Ga *ga, const GaMesh *mesh, float border) {
    const vec3s sort_axis = {
        {0.5377f, 0.4131f, 0.7349f}}; // so that a grid's edges rarely have equal keys
    Edge *edges = ga_alloc(ga, (size_t)mesh->index_count, sizeof *edges);
    int count = 0, open_count = 0;
    for (int i = 0; i < mesh->index_count; i++) {
        vec3s from = mesh->vertices[mesh->indices[i]].position;
        vec3s to = mesh->vertices[mesh->indices[i % 3 == 2 ? i - 2 : i + 1]].position;
        vec3s midpoint = glms_vec3_center(from, to);
        float key = glms_vec3_dot(midpoint, sort_axis);
        if (!isfinite(key))
            open_count++;
        else if (fmaxf(fabsf(midpoint.x), fabsf(midpoint.z)) < border - weld_distance)
            edges[count++] = (Edge){from, to, key};
    }
    qsort(edges, (size_t)count, sizeof *edges, compare_edge_keys);
    int compared_count = 0;
    for (int i = 0; i < count; i++)
        if (!are_coincident(edges[i].from, edges[i].to)) {
            compared_count++;
            open_count += !has_reverse_edge(edges, count, i);
        }
    if (compared_count == 0)
        ga_expect_at_least(ga, "edges compared", compared_count, 1);
    else
        ga_expect_at_most(ga,
                          ga_format(ga, "count of edges (of %d) with a triangle on one side only",
                                    compared_count),
                          open_count, 0);
}

static vec3s get_corner_position(const GaMesh *mesh, int first_index, int i) {
    return mesh->vertices[mesh->indices[first_index + i % 3]].position;
}

static bool are_triangles_equal(const GaMesh *a, const GaMesh *b, int first_index) {
    for (int start = 0; start < 3; start++) {
        int equal_count = 0;
        for (int i = 0; i < 3; i++)
            equal_count += are_coincident(get_corner_position(a, first_index, i),
                                          get_corner_position(b, first_index, start + i));
        if (equal_count == 3)
            return true;
    }
    return false;
}

void ga_expect_same_triangles(Ga *ga, const GaMesh *mesh, const GaMesh *expected) {
    int count = mesh->index_count / 3, expected_count = expected->index_count / 3,
        mismatch_count = 0;
    if (count != expected_count || expected_count == 0) {
        ga_expect_near(ga, "triangles", count, fmax(expected_count, 1), 0);
        return;
    }
    for (int i = 0; i < count; i++)
        mismatch_count += !are_triangles_equal(mesh, expected, 3 * i);
    ga_expect_at_most(
        ga, ga_format(ga, "count of triangles (of %d) that differ from the expected ones", count),
        mismatch_count, 0);
}
