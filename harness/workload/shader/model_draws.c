// The draw calls of a model: one for each mesh instance, with its transform and its material.
#include <stdlib.h>

#include "image/texture_file.h"
#include "workload/model/model.h"
#include "workload/shader/scene.h"

enum { COLOR_LOCATION = 4 };

static const struct {
    const char *sampler;
    float default_texel[4]; // for a material without that map
} map_kinds[MAP_COUNT] = {[MAP_BASE_COLOR] = {"base_color_map", {1, 1, 1, 1}},
                          [MAP_NORMAL] = {"normal_map", {0.5f, 0.5f, 1, 1}},
                          [MAP_EMISSIVE] = {"emissive_map", {1, 1, 1, 1}},
                          [MAP_METALLIC_ROUGHNESS] = {"metallic_roughness_map", {1, 1, 1, 1}},
                          [MAP_OCCLUSION] = {"occlusion_map", {1, 1, 1, 1}}};

typedef struct {
    ModelMesh *mesh;
    mat4s model;
    mat3s normal_matrix;
    bool mirrored, blended;
    float distance;
    guint file_order;
    GLuint maps[MAP_COUNT];
} ModelDraw;

struct ModelDrawList {
    ModelDraw *draws;
    guint count;
    GLint texture_units[MAP_COUNT]; // -1 for a map that the model need not provide
    // Locations; -1 for those that the shaders lack or that params set.
    GLint model, normal_matrix, base_color, emissive, metallic, roughness, normal_scale,
        alpha_cutoff, alpha_blend;
};

static Model *load_model(Ga *ga, Scene *scene, const char *name) {
    const char *path = session_resolve_path(ga->session, name);
    Model *model = g_hash_table_lookup(scene->models, path);
    if (model)
        return model;
    GError *error = NULL;
    if (!(model = model_load(path, (ModelFileCallback){session_record_input, ga->session}, &error)))
        session_raise_input_error(ga->session, error);
    g_hash_table_insert(scene->models, g_strdup(path), model);
    return session_register_cleanup(ga->session, model, (GDestroyNotify)model_free);
}

static void upload_mesh(Ga *ga, ModelMesh *mesh) {
    if (mesh->mesh.vertex_array)
        return;
    if (mesh->needs_tangents)
        ga_mesh_compute_tangents(&mesh->mesh);
    ga_mesh_bind(ga, &mesh->mesh);
    g_clear_pointer(&mesh->mesh.vertices, g_free); // the GL buffers hold them
    g_clear_pointer(&mesh->mesh.indices, g_free);
    if (!mesh->colors)
        return;
    ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)mesh->mesh.vertex_count * sizeof(vec4s), mesh->colors,
              GL_STATIC_DRAW);
    glEnableVertexAttribArray(COLOR_LOCATION);
    glVertexAttribPointer(COLOR_LOCATION, 4, GL_FLOAT, false, 0, NULL);
}

static GaTexture *upload_map(Ga *ga, const ModelMap *map) {
    GError *error = NULL;
    size_t size = 0;
    const void *data = map->embedded ? g_bytes_get_data(map->embedded, &size) : NULL;
    if (!map->embedded)
        session_record_input(ga->session, map->name);
    Image *image = map->embedded ? texture_file_decode(data, size, map->name, &error)
                                 : texture_file_load(map->name, &error);
    if (!image)
        session_raise_input_error(ga->session, error);
    session_register_cleanup(ga->session, image, (GDestroyNotify)image_free);
    image_flip(image);
    GaTexture *texture =
        scene_upload_image(ga, image, (GaTextureDesc){.filter = (GLenum)map->min_filter});
    g_clear_pointer(&image->data, g_free);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, map->mag_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, map->wrap[0]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, map->wrap[1]);
    return texture;
}

static GLuint get_map_texture(Ga *ga, Scene *scene, const ModelMap *map, MapKind kind) {
    const char *key = map->name ? ga_format(ga, "%x %x %x %x %s", map->wrap[0], map->wrap[1],
                                            map->min_filter, map->mag_filter, map->name)
                                : map_kinds[kind].sampler;
    GaTexture *texture = g_hash_table_lookup(scene->textures, key);
    if (!texture) {
        GaTextureDesc default_texture = {.width = 1,
                                         .format = GL_RGBA16F,
                                         .filter = GL_NEAREST,
                                         .pixels = map_kinds[kind].default_texel,
                                         .pixel_type = GL_FLOAT};
        texture = map->name ? upload_map(ga, map) : ga_texture(ga, default_texture);
        g_hash_table_insert(scene->textures, g_strdup(key), texture);
    }
    return texture->id;
}

bool model_draws_provide_sampler(const Pass *pass, const char *sampler) {
    for (int kind = 0; pass->spec->draw.mesh && kind < MAP_COUNT; kind++)
        if (g_str_equal(sampler, map_kinds[kind].sampler))
            return true;
    return false;
}

static GLint find_model_uniform(Ga *ga, const Pass *pass, const char *name, GLenum type,
                                const char *type_name) {
    if (!uniforms_get_type(pass, name) || pass_has_param(pass, name) ||
        pass_find_texture(pass, name))
        return -1;
    GLint location = ga_uniform(ga, name);
    if (uniforms_get_type(pass, name) != type || location < 0)
        session_raise_manifest_error(
            ga->session, "the model sets the uniform '%s', so it must be a %s outside any block",
            name, type_name);
    return location;
}

static void find_model_uniforms(Ga *ga, const Pass *pass, ModelDrawList *list) {
    list->model = find_model_uniform(ga, pass, "model", GL_FLOAT_MAT4, "mat4");
    list->normal_matrix = find_model_uniform(ga, pass, "normal_matrix", GL_FLOAT_MAT3, "mat3");
    list->base_color = find_model_uniform(ga, pass, "base_color", GL_FLOAT_VEC4, "vec4");
    list->emissive = find_model_uniform(ga, pass, "emissive", GL_FLOAT_VEC3, "vec3");
    list->metallic = find_model_uniform(ga, pass, "metallic", GL_FLOAT, "float");
    list->roughness = find_model_uniform(ga, pass, "roughness", GL_FLOAT, "float");
    list->normal_scale = find_model_uniform(ga, pass, "normal_scale", GL_FLOAT, "float");
    list->alpha_cutoff = find_model_uniform(ga, pass, "alpha_cutoff", GL_FLOAT, "float");
    list->alpha_blend = find_model_uniform(ga, pass, "alpha_blend", GL_BOOL, "bool");
    GLint unit = (GLint)pass->texture_bindings->len;
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        GLint location =
            find_model_uniform(ga, pass, map_kinds[kind].sampler, GL_SAMPLER_2D, "sampler2D");
        list->texture_units[kind] = location < 0 ? -1 : unit++;
        if (location >= 0)
            glUniform1i(location, list->texture_units[kind]);
    }
}

static bool reads_material(const ModelDrawList *list) {
    bool reads_any = list->base_color >= 0 || list->emissive >= 0 || list->metallic >= 0 ||
                     list->roughness >= 0 || list->alpha_blend >= 0;
    for (int kind = 0; kind < MAP_COUNT; kind++)
        reads_any |= list->texture_units[kind] >= 0;
    return reads_any;
}

// The inverse transpose, up to a positive factor. Cofactors exist even for a singular matrix.
static void compute_normal_matrix(ModelDraw *draw) {
    mat3s m = glms_mat4_pick3(draw->model);
    float max_component = FLT_MIN;
    for (int i = 0; i < 3; i++)
        max_component = MAX(max_component, glms_vec3_max(glms_vec3_abs(m.col[i])));
    for (int i = 0; i < 3; i++)
        m.col[i] = glms_vec3_divs(m.col[i], max_component);
    draw->mirrored = glms_mat3_det(m) < 0;
    for (int i = 0; i < 3; i++)
        draw->normal_matrix.col[i] = glms_vec3_scale(
            glms_vec3_cross(m.col[(i + 1) % 3], m.col[(i + 2) % 3]), draw->mirrored ? -1 : 1);
}

// Opaque instances in the file's order, then blended ones from back to front.
static int compare_draws(const void *first, const void *second) {
    const ModelDraw *a = first, *b = second;
    if (a->blended != b->blended)
        return a->blended - b->blended;
    if (a->blended && a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return (a->file_order > b->file_order) - (a->file_order < b->file_order);
}

ModelDrawList *model_draws_create(Ga *ga, Scene *scene, Pass *pass) {
    Model *model = load_model(ga, scene, pass->spec->draw.mesh);
    GaCamera camera = model_camera_create(ga, pass, model->bounds);
    uniforms_set_default_floats(pass, "view", camera.view.raw[0], 16);
    uniforms_set_default_floats(pass, "projection", camera.projection.raw[0], 16);
    uniforms_set_default_floats(pass, "eye", camera.eye.raw, 3);

    ModelDrawList *list = ga_alloc(ga, 1, sizeof *list);
    list->count = model->instances->len;
    list->draws = ga_alloc(ga, list->count, sizeof(ModelDraw));
    find_model_uniforms(ga, pass, list);
    if (model->missing_mtl_path && reads_material(list))
        session_raise_error(ga->session, SESSION_ERROR_INPUT,
                            "%s: no such file; add it, or remove its mtllib line from %s",
                            model->missing_mtl_path, pass->spec->draw.mesh);
    // Only a shader that declares alpha_blend blends materials; any other draws them opaque.
    bool supports_blending = uniforms_is_declared(pass, "alpha_blend");
    for (guint i = 0; i < list->count; i++) {
        const MeshInstance *instance = &g_array_index(model->instances, MeshInstance, i);
        const ModelMaterial *material = instance->mesh->material;
        vec3s center = glms_vec3_center(instance->mesh->bounds[0], instance->mesh->bounds[1]);
        ModelDraw *draw = &list->draws[i];
        *draw = (ModelDraw){
            .mesh = instance->mesh,
            .model = instance->transform,
            .blended = supports_blending && material->blended,
            .distance = glms_vec3_distance(camera.eye, ga_transform(instance->transform, center)),
            .file_order = i};
        compute_normal_matrix(draw);
        upload_mesh(ga, instance->mesh);
        for (int kind = 0; kind < MAP_COUNT; kind++)
            if (list->texture_units[kind] >= 0)
                draw->maps[kind] = get_map_texture(ga, scene, &material->maps[kind], kind);
    }
    qsort(list->draws, list->count, sizeof(ModelDraw), compare_draws);
    return list;
}

static void apply_material(const ModelDrawList *list, const ModelDraw *draw) {
    const ModelMaterial *material = draw->mesh->material;
    glUniform4fv(list->base_color, 1, material->base_color.raw);
    glUniform3fv(list->emissive, 1, material->emissive.raw);
    glUniform1f(list->metallic, material->metallic);
    glUniform1f(list->roughness, material->roughness);
    glUniform1f(list->normal_scale, material->normal_scale);
    glUniform1f(list->alpha_cutoff, material->alpha_cutoff);
    glUniform1i(list->alpha_blend, draw->blended);
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (list->texture_units[kind] >= 0) {
            glActiveTexture(GL_TEXTURE0 + (GLuint)list->texture_units[kind]);
            glBindTexture(GL_TEXTURE_2D, draw->maps[kind]);
            glBindSampler((GLuint)list->texture_units[kind], 0);
        }
    if (draw->blended) {
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glDepthMask(false);
    }
}

void model_draws_submit(Ga *ga, const ModelDrawList *list) {
    const ModelDraw *previous = NULL;
    for (const ModelDraw *draw = list->draws; draw < list->draws + list->count; previous = draw++) {
        if (!previous || previous->mesh->material != draw->mesh->material)
            apply_material(list, draw);
        if (draw->mirrored != (previous && previous->mirrored))
            glFrontFace(draw->mirrored ? GL_CW : GL_CCW);
        if (!draw->mesh->colors && (!previous || previous->mesh->colors))
            glVertexAttrib4f(COLOR_LOCATION, 1, 1, 1, 1);
        glUniformMatrix4fv(list->model, 1, false, draw->model.raw[0]);
        glUniformMatrix3fv(list->normal_matrix, 1, false, draw->normal_matrix.raw[0]);
        ga_mesh_bind(ga, &draw->mesh->mesh);
        glDrawElements(draw->mesh->mode, draw->mesh->mesh.index_count, GL_UNSIGNED_INT, NULL);
    }
}
