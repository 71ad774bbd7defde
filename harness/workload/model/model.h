// An OBJ, glTF or GLB file as meshes, materials and mesh instances. No GL.
#pragma once

#include <glassay/mesh.h>

#include "base/error.h"

enum {
    MODEL_MAX_FILE_SIZE = 1 << 30,
    MODEL_MAX_TRIANGLES = 20 * 1000 * 1000, // as drawn, so each instance of a mesh counts
    MODEL_MAX_INSTANCES = 100 * 1000,
    MODEL_MAX_DEPTH = 1000, // of the node hierarchy
};

typedef enum {
    MAP_BASE_COLOR,
    MAP_NORMAL,
    MAP_EMISSIVE,
    MAP_METALLIC_ROUGHNESS,
    MAP_OCCLUSION,
    MAP_COUNT
} MapKind;

// An image, still encoded, as a shader may never sample it. Its bottom row is at v = 0.
typedef struct {
    char *name;       // a path, or a label for errors if it is embedded; NULL for no map
    GBytes *embedded; // or NULL
    GLint wrap[2], min_filter, mag_filter;
} ModelMap;

typedef struct {
    vec4s base_color;
    vec3s emissive;
    float metallic, roughness, normal_scale;
    float alpha_cutoff; // 0 unless the material is masked
    bool blended;
    // A mesh has one uv, which is that of the base colour's map.
    unsigned uv_set;
    vec3s uv_rows[2]; // the map's transform: u and v from (u, v, 1)
    ModelMap maps[MAP_COUNT];
} ModelMaterial;

typedef struct {
    GaMesh mesh;
    GLenum mode;   // GL_TRIANGLES, or GL_LINES or GL_POINTS, whose normals may be zero
    vec4s *colors; // one per vertex, or NULL
    bool needs_tangents;
    vec3s bounds[2];
    const ModelMaterial *material;
} ModelMesh;

typedef struct {
    ModelMesh *mesh;
    mat4s transform;
} MeshInstance;

typedef struct {
    ModelMesh *meshes;
    ModelMaterial *materials;
    unsigned mesh_count, material_count;
    GArray *instances;      // of MeshInstance, in the file's order
    vec3s bounds[2];        // of all instances
    char *missing_mtl_path; // the path of an .mtl file that is referenced and missing, or NULL
} Model;

// Called with the model's file and each file that it references, before it is read.
typedef struct {
    void (*function)(void *data, const char *path);
    void *data;
} ModelFileCallback;

Model *model_load(const char *path, ModelFileCallback on_file, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
