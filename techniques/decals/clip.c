// A decal's own mesh, by Sutherland and Hodgman's polygon clipping.
#include "decals.h"

typedef struct {
    vec3s position, normal, in_box;
} Corner;

typedef struct {
    Corner corners[12]; // a triangle gains at most one corner from each side
    int count;
} Polygon;

static void cut(Polygon *polygon, int axis, float sign) {
    Polygon whole = *polygon;
    polygon->count = 0;
    for (int i = 0; i < whole.count; i++) {
        const Corner *a = &whole.corners[i], *b = &whole.corners[(i + 1) % whole.count];
        float room_a = 1 - sign * a->in_box.raw[axis], room_b = 1 - sign * b->in_box.raw[axis];
        if (room_a >= 0)
            polygon->corners[polygon->count++] = *a;
        if ((room_a >= 0) == (room_b >= 0))
            continue;
        float t = room_a / (room_a - room_b);
        polygon->corners[polygon->count++] = (Corner){glms_vec3_lerp(a->position, b->position, t),
                                                      glms_vec3_lerp(a->normal, b->normal, t),
                                                      glms_vec3_lerp(a->in_box, b->in_box, t)};
    }
}

// Returns the number of vertices, and writes them if there is a mesh.
static int clip_object(const GaObject *object, mat4s to_box, int sides, GaMesh *out, int first) {
    mat3s turn_normal = glms_mat4_pick3t(glms_mat4_inv(object->model));
    int count = 0;
    for (int i = 0; i < object->mesh->index_count; i += 3) {
        Polygon polygon = {.count = 3};
        for (int j = 0; j < 3; j++) {
            const GaVertex *v = &object->mesh->vertices[object->mesh->indices[i + j]];
            vec3s position = ga_transform(object->model, v->position);
            polygon.corners[j] = (Corner){position, glms_mat3_mulv(turn_normal, v->normal),
                                          ga_transform(to_box, position)};
        }
        for (int side = 0; side < sides && polygon.count > 0; side++)
            cut(&polygon, side / 2, side % 2 ? 1 : -1);
        for (int j = 0; j < 3 * (polygon.count - 2); j++, count++) { // as a fan
            const Corner *corner = &polygon.corners[j % 3 ? j / 3 + j % 3 : 0];
            if (!out)
                continue;
            out->vertices[first + count] = (GaVertex){corner->position, .normal = corner->normal};
            out->indices[first + count] = (uint32_t)(first + count);
        }
    }
    return count;
}

GaMesh *clip_to_box(Ga *ga, const GaObject *objects, int count, mat4s to_box, int sides) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += clip_object(&objects[i], to_box, sides, NULL, 0);
    GaMesh *mesh = ga_mesh(ga, total, total);
    for (int i = 0, first = 0; i < count; i++)
        first += clip_object(&objects[i], to_box, sides, mesh, first);
    return mesh;
}
