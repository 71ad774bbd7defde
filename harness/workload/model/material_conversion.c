// MTL and glTF materials, both converted to glTF's metallic-roughness model.
#include <assimp/GltfMaterial.h>
#include <stdlib.h>

#include "workload/model/importer.h"

typedef struct {
    const Import *import;
    const struct aiMaterial *material;
} MaterialSource;

// Leaves `out` unchanged if the material lacks the key. An AI_MATKEY_ macro expands to `key`,
// `type` and `index`.
static bool get_floats(MaterialSource source, const char *key, unsigned type, unsigned index,
                       float *out, unsigned count) {
    return source.import->get_floats(source.material, key, type, index, out, &count) == AI_SUCCESS;
}

static int get_integer(MaterialSource source, const char *key, unsigned type, int fallback) {
    int value = 0;
    unsigned count = 1;
    bool found =
        source.import->get_integers(source.material, key, type, 0, &value, &count) == AI_SUCCESS;
    return found ? value : fallback;
}

static GLint get_wrap(MaterialSource source, const char *key, unsigned type) {
    int mode = get_integer(source, key, type, aiTextureMapMode_Wrap);
    return mode == aiTextureMapMode_Wrap     ? GL_REPEAT
           : mode == aiTextureMapMode_Mirror ? GL_MIRRORED_REPEAT
                                             : GL_CLAMP_TO_EDGE;
}

// glTF's filters are GL enum values.
static GLint get_filter(MaterialSource source, const char *key, unsigned type, GLint fallback) {
    GLint filter = get_integer(source, key, type, 0);
    return filter ? filter : fallback;
}

static bool convert_map(MaterialSource source, unsigned type, GPtrArray *embedded, ModelMap *map,
                        GError **error) {
    struct aiString name;
    if (source.import->get_string(source.material, AI_MATKEY_TEXTURE(type, 0), &name) != AI_SUCCESS)
        return true;
    *map = (ModelMap){
        .wrap = {get_wrap(source, _AI_MATKEY_MAPPINGMODE_U_BASE, type),
                 get_wrap(source, _AI_MATKEY_MAPPINGMODE_V_BASE, type)},
        .min_filter = get_filter(source, _AI_MATKEY_GLTF_MAPPINGFILTER_MIN_BASE, type,
                                 GL_LINEAR_MIPMAP_LINEAR),
        .mag_filter = get_filter(source, _AI_MATKEY_GLTF_MAPPINGFILTER_MAG_BASE, type, GL_LINEAR)};
    if (name.data[0] != '*') {
        map->name = import_resolve_path(source.import, name.data);
        return true;
    }
    unsigned long index = strtoul(name.data + 1, NULL, 10);
    if (index >= embedded->len)
        return FAIL(error, "%s: the model has no embedded image %lu", source.import->path, index);
    map->name = g_strdup_printf("%s: embedded image %lu", source.import->path, index);
    map->embedded = g_bytes_ref(embedded->pdata[index]);
    return true;
}

// KHR_texture_transform. assimp converts it to another pivot, which its aiProcess_TransformUVCoords
// applies incorrectly, so this recovers the file's offset. v points down in glTF, and up here.
static void convert_uv_transform(MaterialSource source, vec3s rows[2]) {
    rows[0] = GLMS_XUP;
    rows[1] = GLMS_YUP;
    struct aiUVTransform transform;
    if (!get_floats(source, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), (float *)&transform,
                    5))
        return;
    float c = cosf(transform.mRotation), s = -sinf(transform.mRotation);
    float x = transform.mScaling.x, y = transform.mScaling.y;
    float offset_u = transform.mTranslation.x - x / 2 * (1 - c + s);
    float offset_v = y / 2 * (s + c - 1) + 1 - y - transform.mTranslation.y;
    rows[0] = ga_vec3(c * x, -s * y, offset_u + s * y);
    rows[1] = ga_vec3(s * x, c * y, 1 - offset_v - c * y);
}

static void convert_factors(MaterialSource source, ModelMaterial *out) {
    *out = (ModelMaterial){.base_color = {{1, 1, 1, 1}}, .roughness = 1, .normal_scale = 1};
    get_floats(source, AI_MATKEY_COLOR_DIFFUSE, out->base_color.raw, 3);
    get_floats(source, AI_MATKEY_OPACITY, &out->base_color.w, 1);
    get_floats(source, AI_MATKEY_COLOR_EMISSIVE, out->emissive.raw, 3);
    get_floats(source, AI_MATKEY_METALLIC_FACTOR, &out->metallic, 1);
    get_floats(source, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), &out->normal_scale,
               1);
    out->uv_set = (unsigned)get_integer(source, _AI_MATKEY_UVWSRC_BASE, aiTextureType_DIFFUSE, 0);
    convert_uv_transform(source, out->uv_rows);
    if (source.import->is_obj) {
        // A Blinn-Phong exponent n gives the highlight of a microfacet slope of sqrt(2 / (n + 2)).
        float exponent = 0;
        get_floats(source, AI_MATKEY_SHININESS, &exponent, 1);
        out->roughness = sqrtf(sqrtf(2 / (MAX(exponent, 0) + 2)));
        out->blended = out->base_color.w < 1;
        return;
    }
    get_floats(source, AI_MATKEY_ROUGHNESS_FACTOR, &out->roughness, 1);
    struct aiString mode = {0};
    source.import->get_string(source.material, AI_MATKEY_GLTF_ALPHAMODE, &mode);
    out->blended = g_str_equal(mode.data, "BLEND");
    if (g_str_equal(mode.data, "MASK"))
        get_floats(source, AI_MATKEY_GLTF_ALPHACUTOFF, &out->alpha_cutoff, 1);
}

bool materials_convert(const Import *import, ModelMaterial *materials, GError **error) {
    static const unsigned types[MAP_COUNT] = {[MAP_BASE_COLOR] = aiTextureType_DIFFUSE,
                                              [MAP_NORMAL] = aiTextureType_NORMALS,
                                              [MAP_EMISSIVE] = aiTextureType_EMISSIVE,
                                              [MAP_METALLIC_ROUGHNESS] = aiTextureType_METALNESS,
                                              [MAP_OCCLUSION] = aiTextureType_LIGHTMAP};
    const struct aiScene *scene = import->scene;
    g_autoptr(GPtrArray) embedded = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; i < scene->mNumTextures; i++) // for an encoded image, mWidth is its size
        g_ptr_array_add(embedded,
                        g_bytes_new(scene->mTextures[i]->pcData, scene->mTextures[i]->mWidth));
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        MaterialSource source = {import, scene->mMaterials[i]};
        convert_factors(source, &materials[i]);
        for (int kind = 0; kind < MAP_COUNT; kind++)
            if (!(import->is_obj && kind == MAP_METALLIC_ROUGHNESS) && // map_Pm has another layout
                !convert_map(source, types[kind], embedded, &materials[i].maps[kind], error))
                return false;
    }
    return true;
}
