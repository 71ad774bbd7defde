// Flattens the node hierarchy into a list of mesh instances.
#include <string.h>

#include "workload/model/importer.h"

typedef struct {
    const Import *import;
    Model *model;
    size_t triangle_count;
    GError **error;
} Traversal;

static bool add_instance(Traversal *traversal, unsigned index, mat4s transform) {
    const struct aiScene *scene = traversal->import->scene;
    const char *path = traversal->import->path;
    Model *model = traversal->model;
    if (index >= scene->mNumMeshes || scene->mMeshes[index]->mMaterialIndex >= scene->mNumMaterials)
        return FAIL(traversal->error, "%s: a mesh or material index is out of range", path);
    const struct aiMesh *source = scene->mMeshes[index];
    if ((traversal->triangle_count +=
         source->mNumFaces ? source->mNumFaces : source->mNumVertices) > MODEL_MAX_TRIANGLES)
        return FAIL(traversal->error, "%s: exceeds the limit of %d triangles", path,
                    MODEL_MAX_TRIANGLES);
    if (model->instances->len == MODEL_MAX_INSTANCES)
        return FAIL(traversal->error, "%s: exceeds the limit of %d mesh instances", path,
                    MODEL_MAX_INSTANCES);
    ModelMesh *mesh = &model->meshes[index];
    if (!mesh->material) {
        mesh->material = &model->materials[source->mMaterialIndex];
        if (!mesh_convert(traversal->import, source, mesh, traversal->error))
            return false;
    }
    if (mesh->mesh.index_count == 0)
        return true;
    for (int i = 0; i < 8; i++) {
        vec3s corner =
            ga_transform(transform, ga_vec3(mesh->bounds[i & 1].x, mesh->bounds[i >> 1 & 1].y,
                                            mesh->bounds[i >> 2].z));
        if (!isfinite(corner.x + corner.y + corner.z))
            return FAIL(traversal->error, "%s: a node's transform is infinite or NaN", path);
        model->bounds[0] = glms_vec3_minv(model->bounds[0], corner);
        model->bounds[1] = glms_vec3_maxv(model->bounds[1], corner);
    }
    g_array_append_vals(model->instances, &(MeshInstance){mesh, transform}, 1);
    return true;
}

static bool add_node(Traversal *traversal, const struct aiNode *node, mat4s parent, int depth) {
    if (depth > MODEL_MAX_DEPTH)
        return FAIL(traversal->error, "%s: the node hierarchy exceeds the depth limit of %d",
                    traversal->import->path, MODEL_MAX_DEPTH);
    mat4s row_major;
    memcpy(&row_major, &node->mTransformation, sizeof row_major);
    mat4s transform = glms_mat4_mul(parent, glms_mat4_transpose(row_major));
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_instance(traversal, node->mMeshes[i], transform))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(traversal, node->mChildren[i], transform, depth + 1))
            return false;
    return true;
}

Model *model_load(const char *path, ModelFileCallback on_file, GError **error) {
    g_autoptr(Import) import = import_read(path, on_file, error);
    if (!import)
        return NULL;
    const struct aiScene *scene = import->scene;
    g_autoptr(Model) model = g_new(Model, 1);
    *model = (Model){.meshes = g_new0(ModelMesh, scene->mNumMeshes),
                     .materials = g_new0(ModelMaterial, scene->mNumMaterials),
                     .mesh_count = scene->mNumMeshes,
                     .material_count = scene->mNumMaterials,
                     .instances = g_array_new(false, false, sizeof(MeshInstance)),
                     .bounds = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)}};
    model->missing_mtl_path = g_strdup(import->missing_mtl_path);
    Traversal traversal = {import, model, .error = error};
    if (!materials_convert(import, model->materials, error) ||
        (scene->mRootNode && !add_node(&traversal, scene->mRootNode, glms_mat4_identity(), 0)))
        return NULL;
    if (model->instances->len == 0) {
        error_set(error, "%s: the model has nothing to draw", path);
        return NULL;
    }
    return g_steal_pointer(&model);
}

void model_free(Model *model) {
    for (unsigned i = 0; i < model->mesh_count; i++) {
        g_free(model->meshes[i].mesh.vertices);
        g_free(model->meshes[i].mesh.indices);
        g_free(model->meshes[i].colors);
    }
    for (unsigned i = 0; i < model->material_count; i++)
        for (int kind = 0; kind < MAP_COUNT; kind++) {
            g_free(model->materials[i].maps[kind].name);
            g_bytes_unref(model->materials[i].maps[kind].embedded);
        }
    g_free(model->missing_mtl_path);
    g_free(model->meshes);
    g_free(model->materials);
    g_array_unref(model->instances);
    g_free(model);
}
