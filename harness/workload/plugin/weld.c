// Merges objects into one closed surface, for algorithms that traverse edges.
#include <glassay/object.h>
#include <glib.h>

static guint hash_position(const void *key) {
    guint hash = 0;
    for (int i = 0; i < 3; i++)
        hash = hash * 0x9e3779b1u + (guint)lrintf(((const vec3s *)key)->raw[i] * 4096);
    return hash;
}

static gboolean are_positions_equal(const void *a, const void *b) {
    return glms_vec3_eqv(*(const vec3s *)a, *(const vec3s *)b);
}

static void add_object(GaMesh *welded, const GaObject *object) {
    const GaMesh *mesh = object->mesh;
    g_autoptr(GHashTable) vertices_by_position =
        g_hash_table_new(hash_position, are_positions_equal);
    g_autofree uint32_t *welded_indices = g_new(uint32_t, (size_t)mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) {
        vec3s *position = &mesh->vertices[i].position;
        GaVertex *vertex = g_hash_table_lookup(vertices_by_position, position);
        if (!vertex) {
            vertex = &welded->vertices[welded->vertex_count++];
            vertex->position = ga_transform(object->model, *position);
            g_hash_table_insert(vertices_by_position, position, vertex);
        }
        welded_indices[i] = (uint32_t)(vertex - welded->vertices);
    }
    for (int i = 0; i + 2 < mesh->index_count; i += 3) {
        const uint32_t corner[3] = {welded_indices[mesh->indices[i]],
                                    welded_indices[mesh->indices[i + 1]],
                                    welded_indices[mesh->indices[i + 2]]};
        if (corner[0] == corner[1] || corner[1] == corner[2] || corner[2] == corner[0])
            continue;
        for (int j = 0; j < 3; j++) {
            GaVertex *vertex = &welded->vertices[corner[j]];
            vec3s a = glms_vec3_sub(welded->vertices[corner[(j + 1) % 3]].position,
                                    vertex->position),
                  b = glms_vec3_sub(welded->vertices[corner[(j + 2) % 3]].position,
                                    vertex->position);
            // Weighted by angle, the normal does not depend on how faces were triangulated.
            vertex->normal = glms_vec3_add(
                vertex->normal, glms_vec3_scale_as(glms_vec3_cross(a, b), glms_vec3_angle(a, b)));
            welded->indices[welded->index_count++] = corner[j];
        }
    }
}

GaMesh *ga_weld_objects(Ga *ga, const GaObject *objects, int count) {
    int vertex_count = 0, index_count = 0;
    for (int i = 0; i < count; i++) {
        vertex_count += objects[i].mesh->vertex_count;
        index_count += objects[i].mesh->index_count;
    }
    GaMesh *welded = ga_mesh(ga, vertex_count, index_count);
    welded->vertex_count = welded->index_count = 0;
    for (int i = 0; i < count; i++)
        add_object(welded, &objects[i]);
    for (int i = 0; i < welded->vertex_count; i++)
        welded->vertices[i].normal = glms_vec3_normalize(welded->vertices[i].normal);
    return welded;
}
