// assimp, which is loaded when the first model needs it, and the conversion of its scenes.
#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include "workload/model/model.h"

typedef struct {
    const struct aiScene *scene;
    const char *path;
    char *directory;
    bool is_obj;
    char *missing_mtl_path; // see Model
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetMaterialFloatArray) *get_floats;
    __typeof__(aiGetMaterialIntegerArray) *get_integers;
    __typeof__(aiGetMaterialString) *get_string;
} Import;

// importer.c
Import *import_read(const char *path, ModelFileCallback on_file, GError **error);
void import_free(Import *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, import_free)

// The path of a file that the model references. The caller frees it.
char *import_resolve_path(const Import *import, const char *name);

// gltf_extensions.c. `contents` is a .gltf or .glb file.
bool gltf_check_required_extensions(const char *path, GBytes *contents, GError **error);

// material_conversion.c
bool materials_convert(const Import *import, ModelMaterial *materials, GError **error);

// mesh_conversion.c. `out->material` must be set.
bool mesh_convert(const Import *import, const struct aiMesh *mesh, ModelMesh *out, GError **error);
