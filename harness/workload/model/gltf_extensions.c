// assimp ignores "extensionsRequired", and would import such a file as a different scene.
#include <string.h>

#include "base/json.h"
#include "workload/model/importer.h"

static cJSON *parse_document(GBytes *contents) {
    enum { GLB_JSON_LENGTH_OFFSET = 12, GLB_JSON_OFFSET = 20 };
    size_t size = 0;
    const char *data = g_bytes_get_data(contents, &size);
    if (size < GLB_JSON_OFFSET || memcmp(data, "glTF", 4) != 0)
        return cJSON_ParseWithLength(data, size);
    guint32 length = 0;
    memcpy(&length, data + GLB_JSON_LENGTH_OFFSET, sizeof length);
    return cJSON_ParseWithLength(data + GLB_JSON_OFFSET,
                                 MIN(GUINT32_FROM_LE(length), size - GLB_JSON_OFFSET));
}

static const cJSON *get_transform(const cJSON *texture) {
    return json_get(json_get(texture, "extensions"), "KHR_texture_transform");
}

// A mesh has one uv, under the base colour's transform, and assimp drops a transform's "texCoord".
static bool has_supported_transforms(const cJSON *material) {
    const cJSON *pbr = json_get(material, "pbrMetallicRoughness");
    const cJSON *base = json_get(pbr, "baseColorTexture"), *expected = get_transform(base);
    const cJSON *others[] = {
        json_get(pbr, "metallicRoughnessTexture"), json_get(material, "normalTexture"),
        json_get(material, "emissiveTexture"), json_get(material, "occlusionTexture")};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        const cJSON *transform = get_transform(others[i]);
        if (others[i] && (json_first(transform) || json_first(expected)) &&
            !cJSON_Compare(transform, expected, true))
            return false;
    }
    int uv_set = json_int(base, "texCoord", 0);
    return json_int(expected, "texCoord", uv_set) == uv_set;
}

static bool check_transforms(const char *path, const cJSON *document, GError **error) {
    int index = 0;
    JSON_EACH (material, json_get(document, "materials")) {
        if (!has_supported_transforms(material))
            return FAIL(error,
                        "%s: materials[%d] requires KHR_texture_transform, which is implemented "
                        "only where every texture has the transform of baseColorTexture, and that "
                        "does not override texCoord",
                        path, index);
        index++;
    }
    return true;
}

bool gltf_check_required_extensions(const char *path, GBytes *contents, GError **error) {
    g_autoptr(cJSON) document = parse_document(contents); // assimp reports invalid JSON
    g_autoptr(GString) unsupported = g_string_new(NULL);
    bool requires_transform = false;
    JSON_EACH (extension, json_get(document, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(extension);
        if (!name)
            return FAIL(error, "%s: extensionsRequired must be an array of strings", path);
        if (g_str_equal(name, "KHR_texture_transform"))
            requires_transform = true;
        else if (!g_str_equal(name, "KHR_draco_mesh_compression"))
            g_string_append_printf(unsupported, "%s%s", unsupported->len ? ", " : "", name);
    }
    if (unsupported->len)
        return FAIL(error, "%s: extensionsRequired names %s, which glassay does not implement",
                    path, unsupported->str);
    return !requires_transform || check_transforms(path, document, error);
}
