// Ray casting for invariants: a bounding volume hierarchy over Möller and Trumbore's triangle test.
// A node has four children and a leaf four triangles, each of which takes one SIMD lane.
#include <glassay/object.h>
#include <glib.h>

#include "workload/plugin/float4.h"

enum { LANE_COUNT = 4, MAX_SPATIAL_SPLIT_DEPTH = 24, MAX_DEPTH = MAX_SPATIAL_SPLIT_DEPTH + 16 };

typedef struct {
    Float4 x, y, z;
} Vec3x4;

typedef struct {
    Float4 origin, edge1, edge2;
    int object, first_index;
} Triangle;

// An unused lane has no area, and so is never hit.
typedef struct {
    Vec3x4 origin, edge1, edge2;
    int objects[LANE_COUNT], first_indices[LANE_COUNT];
} Leaf;

typedef struct {
    Vec3x4 low, high;
    int count, children[LANE_COUNT]; // a node's index, or the complement of a leaf's
} Node;

struct GaRayScene {
    GaObject *objects;
    mat3s *normal_matrices;
    Node *nodes;
    Leaf *leaves;
    int node_count, leaf_count;
};

static void set_lane(Vec3x4 *v, int lane, Float4 xyz) {
    v->x[lane] = xyz[0], v->y[lane] = xyz[1], v->z[lane] = xyz[2];
}

typedef struct {
    Float4 low, high; // x, y and z
    const Triangle *triangle;
} Box;

typedef struct {
    Box *boxes;
    int count;
} Group;

static Box compute_bounds(Group group) {
    Box bounds = {float4_broadcast(INFINITY), float4_broadcast(-INFINITY), NULL};
    for (const Box *box = group.boxes; box < group.boxes + group.count; box++)
        bounds.low = float4_min(bounds.low, box->low),
        bounds.high = float4_max(bounds.high, box->high);
    return bounds;
}

// Reorders the group, and returns the size of its first partition. A triangle about as large as the
// group, such as a floor, would enlarge every box that contains it, so those are separated first.
static int partition_spatially(Group group) {
    Box bounds = compute_bounds(group);
    Float4 extent = bounds.high - bounds.low;
    int axis = extent[0] >= extent[1] && extent[0] >= extent[2] ? 0
               : extent[1] >= extent[2]                         ? 1
                                                                : 2;
    float large_squared_extent = float4_get_squared_length(extent) / 6,
          doubled_center = bounds.low[axis] + bounds.high[axis];
    for (int by_size = 1; by_size >= 0; by_size--) {
        int split = 0;
        for (int i = 0; i < group.count; i++) {
            Box box = group.boxes[i];
            if (by_size ? float4_get_squared_length(box.high - box.low) > large_squared_extent
                        : box.low[axis] + box.high[axis] < doubled_center) {
                group.boxes[i] = group.boxes[split];
                group.boxes[split++] = box;
            }
        }
        if (split > 0 && split < group.count)
            return split;
    }
    return group.count / 2;
}

static int add_leaf(GaRayScene *scene, Group group) {
    Leaf *leaf = &scene->leaves[scene->leaf_count];
    for (int i = 0; i < group.count; i++) {
        const Triangle *t = group.boxes[i].triangle;
        set_lane(&leaf->origin, i, t->origin);
        set_lane(&leaf->edge1, i, t->edge1);
        set_lane(&leaf->edge2, i, t->edge2);
        leaf->objects[i] = t->object;
        leaf->first_indices[i] = t->first_index;
    }
    return ~scene->leaf_count++;
}

// From MAX_SPATIAL_SPLIT_DEPTH on, groups are halved, which bounds the depth for any input.
static int add_node(GaRayScene *scene, Group group, int depth) {
    Group partitions[LANE_COUNT] = {group};
    int index = scene->node_count++, count = 1;
    for (; count < LANE_COUNT; count++) {
        Group *largest = partitions;
        for (Group *partition = partitions; partition < partitions + count; partition++)
            largest = partition->count > largest->count ? partition : largest;
        if (largest->count <= LANE_COUNT)
            break;
        int split =
            depth < MAX_SPATIAL_SPLIT_DEPTH ? partition_spatially(*largest) : largest->count / 2;
        partitions[count] = (Group){largest->boxes + split, largest->count - split};
        largest->count = split;
    }
    Node *node = &scene->nodes[index];
    node->count = count;
    for (int i = 0; i < count; i++) {
        Box box = compute_bounds(partitions[i]);
        set_lane(&node->low, i, box.low - 1e-4f);
        set_lane(&node->high, i, box.high + 1e-4f);
        node->children[i] = partitions[i].count <= LANE_COUNT
                                ? add_leaf(scene, partitions[i])
                                : add_node(scene, partitions[i], depth + 1);
    }
    return index;
}

static void transform_triangles(const GaObject *object, int object_index, Triangle *triangles,
                                Box *boxes) {
    const GaMesh *mesh = object->mesh;
    g_autofree Float4 *positions = g_new(Float4, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) {
        vec3s p = ga_transform(object->model, mesh->vertices[i].position);
        positions[i] = float4_from_xyz(p.raw);
    }
    for (int i = 0; i < mesh->index_count / 3; i++) {
        const uint32_t *corners = mesh->indices + (size_t)3 * (size_t)i;
        Float4 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
        triangles[i] = (Triangle){a, b - a, c - a, object_index, 3 * i};
        boxes[i] =
            (Box){float4_min(a, float4_min(b, c)), float4_max(a, float4_max(b, c)), &triangles[i]};
    }
}

GaRayScene *ga_ray_scene(Ga *ga, const GaObject *objects, int count) {
    size_t triangle_count = 0, offset = 0;
    for (int i = 0; i < count; i++)
        triangle_count += (size_t)objects[i].mesh->index_count / 3;
    GaRayScene *scene = ga_alloc(ga, 1, sizeof *scene);
    scene->objects = ga_alloc(ga, (size_t)count, sizeof(GaObject));
    scene->normal_matrices = ga_alloc(ga, (size_t)count, sizeof(mat3s));
    // A node has four children, or else only leaves, with more than four triangles among them.
    scene->nodes = ga_alloc(ga, triangle_count / 3 + 1, sizeof(Node));
    scene->leaves = ga_alloc(ga, triangle_count, sizeof(Leaf));
    g_autofree Triangle *triangles = g_new(Triangle, triangle_count);
    g_autofree Box *boxes = g_new(Box, triangle_count);
    for (int i = 0; i < count; i++) {
        scene->objects[i] = objects[i];
        scene->normal_matrices[i] = glms_mat4_pick3t(glms_mat4_inv(objects[i].model));
        if (triangle_count > 0)
            transform_triangles(&objects[i], i, triangles + offset, boxes + offset);
        offset += (size_t)objects[i].mesh->index_count / 3;
    }
    if (triangle_count > 0)
        add_node(scene, (Group){boxes, (int)triangle_count}, 0);
    return scene;
}

typedef struct {
    Vec3x4 origin, direction, inverse;
} Ray;

typedef struct {
    const Leaf *leaf;
    int lane;
    float distance, u, v;
    bool front;
} NearestHit;

static Vec3x4 subtract_vectors(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

static Vec3x4 multiply_vectors(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.x * b.x, a.y * b.y, a.z * b.z};
}

static Vec3x4 compute_cross_product(Vec3x4 a, Vec3x4 b) {
    return (Vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Float4 compute_dot_product(Vec3x4 a, Vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Mask4 intersect_boxes(const Node *node, const Ray *ray, float limit) {
    Vec3x4 a = multiply_vectors(subtract_vectors(node->low, ray->origin), ray->inverse);
    Vec3x4 b = multiply_vectors(subtract_vectors(node->high, ray->origin), ray->inverse);
    return float4_max(float4_max(float4_broadcast(0), float4_min(a.x, b.x)),
                      float4_max(float4_min(a.y, b.y), float4_min(a.z, b.z))) <=
           float4_min(float4_min(float4_broadcast(limit), float4_max(a.x, b.x)),
                      float4_min(float4_max(a.y, b.y), float4_max(a.z, b.z)));
}

static void intersect_triangles(const Leaf *leaf, const Ray *ray, NearestHit *nearest) {
    const float epsilon = 1e-5f; // so that no ray passes between two adjacent triangles
    Vec3x4 s = subtract_vectors(ray->origin, leaf->origin);
    Vec3x4 p = compute_cross_product(ray->direction, leaf->edge2),
           q = compute_cross_product(s, leaf->edge1);
    Float4 determinant = compute_dot_product(leaf->edge1, p),
           distance = compute_dot_product(leaf->edge2, q) / determinant;
    Float4 u = compute_dot_product(s, p) / determinant,
           v = compute_dot_product(ray->direction, q) / determinant;
    Mask4 hit = (u >= -epsilon) & (v >= -epsilon) & (u + v <= 1 + epsilon) & (distance > 0);
    if (!(hit[0] | hit[1] | hit[2] | hit[3]))
        return;
    for (int i = 0; i < LANE_COUNT; i++)
        if (hit[i] && distance[i] < nearest->distance)
            *nearest = (NearestHit){leaf, i, distance[i], u[i], v[i], determinant[i] > 0};
}

static GaHit interpolate_hit(const GaRayScene *scene, GaRay ray, const NearestHit *nearest) {
    int object = nearest->leaf->objects[nearest->lane];
    const GaMesh *mesh = scene->objects[object].mesh;
    const uint32_t *corners = mesh->indices + nearest->leaf->first_indices[nearest->lane];
    const float weights[3] = {1 - nearest->u - nearest->v, nearest->u, nearest->v};
    Float4 object_normal = {0}, uv = {0}, normal = {0};
    for (int k = 0; k < 3; k++) {
        const GaVertex *vertex = &mesh->vertices[corners[k]];
        object_normal += float4_from_xyz(vertex->normal.raw) * weights[k];
        uv += (Float4){vertex->uv.x, vertex->uv.y} * weights[k];
    }
    for (int k = 0; k < 3; k++)
        normal += float4_from_xyz(scene->normal_matrices[object].raw[k]) * object_normal[k];
    float distance = nearest->distance;
    return (GaHit){.object = object,
                   .distance = distance,
                   .position = float4_to_vec3(float4_from_xyz(ray.origin.raw) +
                                              float4_from_xyz(ray.direction.raw) * distance),
                   .normal = float4_to_vec3(float4_normalize(normal)),
                   .uv = ga_vec2(uv[0], uv[1]),
                   .front = nearest->front};
}

GaHit ga_ray_cast(const GaRayScene *scene, GaRay ray, float limit) {
    // The offset avoids a division by zero for an axis-aligned ray.
    Float4 inverse = 1 / (float4_from_xyz(ray.direction.raw) + 1e-30f);
    const Ray simd_ray = {
        {float4_broadcast(ray.origin.x), float4_broadcast(ray.origin.y),
         float4_broadcast(ray.origin.z)},
        {float4_broadcast(ray.direction.x), float4_broadcast(ray.direction.y),
         float4_broadcast(ray.direction.z)},
        {float4_broadcast(inverse[0]), float4_broadcast(inverse[1]), float4_broadcast(inverse[2])}};
    NearestHit nearest = {.distance = limit};
    int stack[MAX_DEPTH * LANE_COUNT], stack_size = scene->node_count > 0;
    stack[0] = 0;
    while (stack_size > 0) {
        int next = stack[--stack_size];
        if (next < 0) {
            intersect_triangles(&scene->leaves[~next], &simd_ray, &nearest);
            continue;
        }
        const Node *node = &scene->nodes[next];
        Mask4 box_hits = intersect_boxes(node, &simd_ray, nearest.distance);
        for (int i = 0; i < node->count; i++) {
            stack[stack_size] = node->children[i];
            stack_size += box_hits[i] & 1;
        }
    }
    return nearest.leaf ? interpolate_hit(scene, ray, &nearest)
                        : (GaHit){.object = -1, .distance = limit};
}
