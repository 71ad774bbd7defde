// Mesh allocation, tangent generation and drawing.
#include "instrument/entry_points.h"
#include "workload/plugin/internal.h"
#include "workload/plugin/saved_state.h"

GaMesh *ga_mesh(Ga *ga, int vertex_count, int index_count) {
    GaMesh *mesh = ga_alloc(ga, 1, sizeof *mesh);
    mesh->vertices = ga_alloc(ga, (size_t)vertex_count, sizeof(GaVertex));
    mesh->indices = ga_alloc(ga, (size_t)index_count, sizeof(uint32_t));
    mesh->vertex_count = vertex_count;
    mesh->index_count = index_count;
    return mesh;
}

static vec3s find_perpendicular(vec3s normal) {
    return glms_vec3_cross(normal, fabsf(normal.y) < 0.9f ? GLMS_YUP : GLMS_XUP);
}

// A triangle's edges are du * T + dv * B, which gives T and B. Each vertex sums the directions from
// its triangles, weighted by area, then drops the part along its normal (Lengyel's method).
void ga_mesh_compute_tangents(GaMesh *mesh) {
    g_autofree vec3s *tangent_sums = g_new0(vec3s, (size_t)mesh->vertex_count);
    g_autofree vec3s *bitangent_sums = g_new0(vec3s, (size_t)mesh->vertex_count);
    for (int i = 0; i + 2 < mesh->index_count; i += 3) {
        const uint32_t *corner = &mesh->indices[i];
        const GaVertex *a = &mesh->vertices[corner[0]], *b = &mesh->vertices[corner[1]],
                       *c = &mesh->vertices[corner[2]];
        vec3s e1 = glms_vec3_sub(b->position, a->position),
              e2 = glms_vec3_sub(c->position, a->position);
        vec2s d1 = glms_vec2_sub(b->uv, a->uv), d2 = glms_vec2_sub(c->uv, a->uv);
        float uv_area = d1.x * d2.y - d2.x * d1.y;
        if (!(fabsf(uv_area) > 1e-20f))
            continue; // degenerate UVs give no direction
        float weight = copysignf(glms_vec3_norm(glms_vec3_cross(e1, e2)), uv_area);
        vec3s t = glms_vec3_scale_as(
            glms_vec3_sub(glms_vec3_scale(e1, d2.y), glms_vec3_scale(e2, d1.y)), weight);
        vec3s s = glms_vec3_scale_as(
            glms_vec3_sub(glms_vec3_scale(e2, d1.x), glms_vec3_scale(e1, d2.x)), weight);
        for (int j = 0; j < 3; j++) {
            tangent_sums[corner[j]] = glms_vec3_add(tangent_sums[corner[j]], t);
            bitangent_sums[corner[j]] = glms_vec3_add(bitangent_sums[corner[j]], s);
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        GaVertex *vertex = &mesh->vertices[i];
        vec3s normal = vertex->normal, tangent = glms_vec3_normalize(tangent_sums[i]);
        tangent = glms_vec3_sub(tangent, glms_vec3_scale(normal, glms_vec3_dot(normal, tangent)));
        tangent = glms_vec3_normalize(
            glms_vec3_norm2(tangent) > 1e-8f ? tangent : find_perpendicular(normal));
        glm_vec3_copy(tangent.raw, vertex->tangent);
        vertex->tangent[3] =
            glms_vec3_dot(glms_vec3_cross(normal, tangent), bitangent_sums[i]) < 0 ? -1 : 1;
    }
}

void ga_mesh_bind(Ga *ga, GaMesh *mesh) {
    static const struct {
        GLint size;
        size_t offset;
    } attributes[] = {{3, offsetof(GaVertex, position)},
                      {3, offsetof(GaVertex, normal)},
                      {2, offsetof(GaVertex, uv)},
                      {4, offsetof(GaVertex, tangent)}};
    bool uploaded = mesh->vertex_array != 0;
    if (!uploaded)
        glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    if (uploaded)
        return;
    GLuint previous_buffer = saved_state_get_binding(GL_ARRAY_BUFFER_BINDING);
    ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)mesh->vertex_count * sizeof(GaVertex), mesh->vertices,
              GL_STATIC_DRAW);
    ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER, (size_t)mesh->index_count * sizeof(uint32_t),
              mesh->indices, GL_STATIC_DRAW);
    for (GLuint i = 0; i < G_N_ELEMENTS(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, attributes[i].size, GL_FLOAT, false, sizeof(GaVertex),
                              (const void *)attributes[i].offset);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, previous_buffer);
}

void ga_mesh_draw(Ga *ga, GaMesh *mesh) {
    ga_mesh_bind(ga, mesh);
    glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL);
}

void ga_draw_objects(Ga *ga, const GaObject *objects, int count) {
    GLint model = program_find_optional_uniform(ga, "model"),
          color = program_find_optional_uniform(ga, "color");
    GLint checker = program_find_optional_uniform(ga, "checker");
    for (const GaObject *object = objects; object < objects + count; object++) {
        glUniformMatrix4fv(model, 1, false, object->model.raw[0]);
        if (color >= 0)
            glUniform3fv(color, 1, object->color.raw);
        if (checker >= 0)
            glUniform1f(checker, object->checker);
        ga_mesh_draw(ga, object->mesh);
    }
}
