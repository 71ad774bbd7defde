// Converts an assimp mesh to an indexed mesh with normals. assimp's own steps for joining vertices
// and generating normals sort them spatially, which takes minutes for millions of vertices.
#include <string.h>
#include <xxhash.h>

#include "workload/model/importer.h"

// Where an OBJ file gives no normals, a corner is smooth if all its faces are within 30 degrees of
// their mean.
#define CREASE_COSINE 0.866f

typedef struct {
    GaVertex vertex;
    float color[4];
} Corner;

// Distinct records of one size, indexed in insertion order.
typedef struct {
    GArray *records;
    uint32_t *slots; // an index + 1, or 0; open addressing
    size_t mask, size;
} RecordSet;

static RecordSet record_set_new(size_t max_count, size_t size) {
    size_t slot_count = (size_t)1 << g_bit_storage(max_count + max_count / 4);
    return (RecordSet){g_array_new(false, false, (guint)size), g_new0(uint32_t, slot_count),
                       slot_count - 1, size};
}

static void record_set_clear(RecordSet *set) {
    g_array_unref(set->records);
    g_free(set->slots);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecordSet, record_set_clear)

static uint32_t record_set_insert(RecordSet *set, const void *record) {
    for (size_t slot = XXH3_64bits(record, set->size) & set->mask;; slot = (slot + 1) & set->mask) {
        if (set->slots[slot] == 0)
            set->slots[slot] = g_array_append_vals(set->records, record, 1)->len;
        uint32_t index = set->slots[slot] - 1;
        if (memcmp(set->records->data + index * set->size, record, set->size) == 0)
            return index;
    }
}

static vec3s convert_vector(struct aiVector3D v) {
    return ga_vec3(v.x, v.y, v.z);
}

static bool is_finite(vec3s v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// Zero for a zero or non-finite vector. In doubles, as a model may be of any scale.
static vec3s normalize_vector(vec3s v) {
    double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
    return length > 0 && isfinite(length)
               ? ga_vec3((float)(v.x / length), (float)(v.y / length), (float)(v.z / length))
               : GLMS_VEC3_ZERO;
}

static vec3s compute_face_normal(const struct aiMesh *mesh, const uint32_t *corners) {
    vec3s a = convert_vector(mesh->mVertices[corners[0]]);
    return normalize_vector(
        glms_vec3_cross(glms_vec3_sub(convert_vector(mesh->mVertices[corners[1]]), a),
                        glms_vec3_sub(convert_vector(mesh->mVertices[corners[2]]), a)));
}

// Its normal is zero if the file has no valid one.
static Corner read_corner(const struct aiMesh *mesh, const ModelMaterial *material,
                          uint32_t index) {
    Corner corner = {.vertex.position = convert_vector(mesh->mVertices[index]),
                     .color = {1, 1, 1, 1}};
    GaVertex *vertex = &corner.vertex;
    if (mesh->mNormals)
        vertex->normal = normalize_vector(convert_vector(mesh->mNormals[index]));
    if (material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS &&
        mesh->mTextureCoords[material->uv_set]) {
        vec3s uv = convert_vector(mesh->mTextureCoords[material->uv_set][index]);
        uv.z = 1;
        vertex->uv = ga_vec2(glms_vec3_dot(material->uv_rows[0], uv),
                             glms_vec3_dot(material->uv_rows[1], uv));
    }
    if (mesh->mColors[0])
        memcpy(corner.color, &mesh->mColors[0][index], sizeof corner.color);
    if (mesh->mTangents && mesh->mBitangents) {
        vec3s tangent = normalize_vector(convert_vector(mesh->mTangents[index]));
        memcpy(vertex->tangent, tangent.raw, sizeof tangent);
        float handedness = glms_vec3_dot(glms_vec3_cross(vertex->normal, tangent),
                                         convert_vector(mesh->mBitangents[index]));
        vertex->tangent[3] = handedness < 0 ? -1 : 1;
    }
    return corner;
}

static bool has_all_normals(const struct aiMesh *mesh) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (!mesh->mNormals || glms_vec3_eq(normalize_vector(convert_vector(mesh->mNormals[i])), 0))
            return false;
    return true;
}

// For each vertex, the mean normal of the faces that meet at its position; zero on a crease.
static vec3s *compute_mean_normals(const struct aiMesh *mesh, const GaMesh *triangles) {
    g_auto(RecordSet) positions = record_set_new(mesh->mNumVertices, sizeof(struct aiVector3D));
    g_autofree uint32_t *position_indices = g_new(uint32_t, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        position_indices[i] = record_set_insert(&positions, &mesh->mVertices[i]);
    g_autofree vec3s *sums = g_new0(vec3s, positions.records->len);
    for (int i = 0; i < triangles->index_count; i += 3) {
        vec3s normal = compute_face_normal(mesh, &triangles->indices[i]);
        for (int j = i; j < i + 3; j++) {
            vec3s *sum = &sums[position_indices[triangles->indices[j]]];
            *sum = glms_vec3_add(*sum, normal);
        }
    }
    for (guint i = 0; i < positions.records->len; i++)
        sums[i] = normalize_vector(sums[i]);
    for (int i = 0; i < triangles->index_count; i += 3) {
        vec3s normal = compute_face_normal(mesh, &triangles->indices[i]);
        for (int j = i; j < i + 3 && !glms_vec3_eq(normal, 0); j++) {
            vec3s *mean = &sums[position_indices[triangles->indices[j]]];
            *mean = glms_vec3_dot(*mean, normal) > CREASE_COSINE ? *mean : GLMS_VEC3_ZERO;
        }
    }
    vec3s *means = g_new(vec3s, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        means[i] = sums[position_indices[i]];
    return means;
}

static void allocate_vertices(const struct aiMesh *mesh, ModelMesh *out, unsigned count) {
    out->mesh.vertex_count = (int)count;
    out->mesh.vertices = g_new(GaVertex, count);
    out->colors = mesh->mColors[0] ? g_new(vec4s, count) : NULL;
}

static void store_corner(ModelMesh *out, unsigned index, const Corner *corner) {
    out->mesh.vertices[index] = corner->vertex;
    if (out->colors)
        memcpy(&out->colors[index], corner->color, sizeof corner->color);
}

// Gives each corner a normal, and joins those that are then equal. glTF specifies flat normals.
static void join_corners(const struct aiMesh *mesh, bool smooth, ModelMesh *out) {
    g_autofree vec3s *means = smooth ? compute_mean_normals(mesh, &out->mesh) : NULL;
    g_auto(RecordSet) set = record_set_new((size_t)out->mesh.index_count, sizeof(Corner));
    for (int i = 0; i < out->mesh.index_count; i += 3) {
        uint32_t *indices = &out->mesh.indices[i];
        vec3s flat = compute_face_normal(mesh, indices);
        flat = glms_vec3_eq(flat, 0) ? GLMS_YUP : flat;
        for (int j = 0; j < 3; j++) {
            Corner corner = read_corner(mesh, out->material, indices[j]);
            if (glms_vec3_eq(corner.vertex.normal, 0))
                corner.vertex.normal =
                    means && !glms_vec3_eq(means[indices[j]], 0) ? means[indices[j]] : flat;
            indices[j] = record_set_insert(&set, &corner);
        }
    }
    allocate_vertices(mesh, out, set.records->len);
    for (guint i = 0; i < set.records->len; i++)
        store_corner(out, i, &g_array_index(set.records, Corner, i));
}

static bool add_index(const Import *import, const struct aiMesh *mesh, uint32_t index,
                      ModelMesh *out, GError **error) {
    if (index >= mesh->mNumVertices)
        return FAIL(error, "%s: a face's vertex index is out of range", import->path);
    vec3s position = convert_vector(mesh->mVertices[index]);
    if (!is_finite(position))
        return FAIL(error, "%s: a vertex's position is infinite or NaN", import->path);
    out->bounds[0] = glms_vec3_minv(out->bounds[0], position);
    out->bounds[1] = glms_vec3_maxv(out->bounds[1], position);
    out->mesh.indices[out->mesh.index_count++] = index;
    return true;
}

// assimp has split meshes so that each has one kind of face. A point cloud has none.
static bool read_indices(const Import *import, const struct aiMesh *mesh, ModelMesh *out,
                         GError **error) {
    unsigned corner_count = mesh->mNumFaces ? MIN(mesh->mFaces[0].mNumIndices, 3) : 1;
    size_t count = mesh->mNumFaces ? (size_t)mesh->mNumFaces * corner_count : mesh->mNumVertices;
    out->mode = corner_count == 3 ? GL_TRIANGLES : corner_count == 2 ? GL_LINES : GL_POINTS;
    out->mesh.indices = g_new(uint32_t, count);
    out->bounds[0] = glms_vec3_broadcast(INFINITY);
    out->bounds[1] = glms_vec3_broadcast(-INFINITY);
    for (unsigned i = 0; mesh->mNumFaces == 0 && i < count; i++)
        if (!add_index(import, mesh, i, out, error))
            return false;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (unsigned j = 0; mesh->mFaces[i].mNumIndices == corner_count && j < corner_count; j++)
            if (!add_index(import, mesh, mesh->mFaces[i].mIndices[j], out, error))
                return false;
    return true;
}

bool mesh_convert(const Import *import, const struct aiMesh *mesh, ModelMesh *out, GError **error) {
    if (!mesh->mVertices)
        return true;
    if (!read_indices(import, mesh, out, error))
        return false;
    bool has_normals = has_all_normals(mesh), has_faces = out->mode == GL_TRIANGLES;
    out->needs_tangents = has_faces && !(has_normals && mesh->mTangents && mesh->mBitangents);
    // assimp gives every corner of an OBJ file its own vertex. glTF's indices are kept.
    if (has_faces && (import->is_obj || !has_normals)) {
        join_corners(mesh, import->is_obj && !has_normals, out);
        return true;
    }
    allocate_vertices(mesh, out, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        Corner corner = read_corner(mesh, out->material, i);
        store_corner(out, i, &corner);
    }
    return true;
}
