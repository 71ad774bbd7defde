// Adjacency, and shadow volumes built on the CPU. extrude.geom is the same algorithm on the GPU.
#include <stdlib.h>

#include "shadow_volumes.h"

// Volumes start this far under the skin, so that no cap fights with its own surface for depth.
static const float inset = 0.005f;

typedef struct {
    uint32_t from, to, opposite;
} Edge;

static int compare_edges(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static Edge edge_at(const GaMesh *mesh, int index) {
    const uint32_t *triangle = &mesh->indices[index - index % 3];
    return (Edge){triangle[index % 3], triangle[(index + 1) % 3], triangle[(index + 2) % 3]};
}

Casters casters_new(Ga *ga, const GaObject *objects, int count) {
    GaMesh *mesh = ga_weld_objects(ga, objects, count);
    for (GaVertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        v->position = glms_vec3_sub(v->position, glms_vec3_scale(v->normal, inset));

    size_t edge_count = (size_t)mesh->index_count;
    Edge *edges = ga_alloc(ga, edge_count, sizeof(Edge));
    for (int i = 0; i < mesh->index_count; i++)
        edges[i] = edge_at(mesh, i);
    qsort(edges, edge_count, sizeof(Edge), compare_edges);

    // In a closed mesh, the neighbour runs along the same edge the other way.
    uint32_t *adjacency = ga_alloc(ga, 2 * edge_count, sizeof(uint32_t));
    for (int i = 0; i < mesh->index_count; i++) {
        Edge edge = edge_at(mesh, i);
        const Edge *twin = bsearch(&(Edge){.from = edge.to, .to = edge.from}, edges, edge_count,
                                   sizeof(Edge), compare_edges);
        if (!twin)
            ga_fail(ga, "a shadow caster is not closed");
        adjacency[2 * i] = edge.from;
        adjacency[2 * i + 1] = twin->opposite;
    }
    return (Casters){mesh, adjacency};
}

int volume_capacity(const Casters *casters) {
    return casters->mesh->index_count * 8; // a triangle gives at most three quads and two caps
}

// A triangle is judged once as itself and three times as a neighbour, with its corners in another
// order. Starting from the lowest index makes the rounding, and so the answer, the same each time.
static bool faces(const GaVertex *vertices, uint32_t a, uint32_t b, uint32_t c, vec3s light) {
    if (b < a || c < a)
        return faces(vertices, b, c, a, light);
    vec3s origin = vertices[a].position;
    vec3s normal = glms_vec3_cross(glms_vec3_sub(vertices[b].position, origin),
                                   glms_vec3_sub(vertices[c].position, origin));
    return glms_vec3_dot(normal, glms_vec3_sub(light, origin)) > 0;
}

int volume_extrude(const Casters *casters, vec3s light, int caps, vec4s *out) {
    const GaVertex *vertices = casters->mesh->vertices;
    int count = 0;
    for (int first = 0; first < 2 * casters->mesh->index_count; first += 6) {
        const uint32_t *index = &casters->adjacency[first];
        if (!faces(vertices, index[0], index[2], index[4], light))
            continue;
        vec4s near[3], far[3]; // w = 0 puts a point infinitely far along its direction
        for (int i = 0; i < 3; i++) {
            near[i] = glms_vec4(vertices[index[2 * i]].position, 1);
            far[i] = glms_vec4(glms_vec3_sub(vertices[index[2 * i]].position, light), 0);
        }
        for (int i = 0; i < 3; i++) {
            int next = (i + 1) % 3;
            if (faces(vertices, index[2 * i], index[2 * i + 1], index[2 * next], light))
                continue;
            const vec4s side[] = {near[i], far[i], near[next], near[next], far[i], far[next]};
            for (int j = 0; j < GA_COUNT(side); j++)
                out[count++] = side[j];
        }
        for (int i = 0; i < 3 && caps & NEAR_CAP; i++)
            out[count++] = near[i];
        for (int i = 0; i < 3 && caps & FAR_CAP; i++)
            out[count++] = far[2 - i];
    }
    return count;
}
