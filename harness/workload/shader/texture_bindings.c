// The textures that a pass samples: image files, and the output of other passes.
#include <string.h>

#include "image/texture_file.h"
#include "workload/shader/scene.h"

enum { CUBE_FACE_COUNT = 6 };

Pass *scene_get_buffer_pass(Ga *ga, const Scene *scene, const char *name) {
    for (int i = 0; i < scene->pass_count - 1; i++)
        if (g_str_equal(scene->passes[i].name, name))
            return &scene->passes[i];
    if (g_str_equal(scene->passes[scene->pass_count - 1].name, name))
        session_raise_manifest_error(ga->session,
                                     "the pass '%s' draws the output image, so no pass can read "
                                     "it; to draw it into a buffer, add \"show\": \"%s\"",
                                     name, name);
    GPtrArray *valid_names = g_ptr_array_new();
    for (int i = 0; i < scene->pass_count - 1; i++)
        g_ptr_array_add(valid_names, (char *)scene->passes[i].name);
    session_raise_unknown_name(ga->session, "pass", name, valid_names);
}

static GLenum get_min_filter(const TextureSpec *spec) {
    bool nearest = spec->filter == FILTER_NEAREST;
    if (spec->mipmaps)
        return nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    return nearest ? GL_NEAREST : GL_LINEAR;
}

static GLenum get_wrap_mode(const TextureSpec *spec) {
    const GLenum modes[] = {[WRAP_UNSET] = spec->file ? GL_REPEAT : GL_CLAMP_TO_EDGE,
                            [WRAP_REPEAT] = GL_REPEAT,
                            [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                            [WRAP_MIRROR] = GL_MIRRORED_REPEAT,
                            [WRAP_BORDER] = GL_CLAMP_TO_BORDER};
    return modes[spec->wrap];
}

// Returns the maximum anisotropy. Above 1, a driver without the extension skips the case.
static float require_anisotropy(Ga *ga, const TextureSpec *spec) {
    float anisotropy = (float)unwrap_number(spec->anisotropy, 1);
    if (anisotropy > 1)
        ga_require(ga, (GaNeeds){.extensions = "GL_EXT_texture_filter_anisotropic"});
    return anisotropy;
}

static Image *load_image(Ga *ga, const char *file, bool flip) {
    GError *error = NULL;
    const char *path = session_resolve_path(ga->session, file);
    session_record_input(ga->session, path);
    Image *image = texture_file_load(path, &error);
    if (!image)
        session_raise_input_error(ga->session, error);
    if (flip)
        image_flip(image);
    return session_register_cleanup(ga->session, image, (GDestroyNotify)image_free);
}

// Returns the size of one face, with the data of all six in sequence.
static Image load_cube_map(Ga *ga, const StringList *files, bool flip) {
    Image cube = {0};
    for (guint i = 0; i < files->count; i++) {
        const Image *face = load_image(ga, files->items[i], flip);
        size_t size = image_row_size(face) * (size_t)face->height;
        if (!cube.data)
            cube =
                (Image){face->width, face->width, face->bits, ga_alloc(ga, CUBE_FACE_COUNT, size)};
        if (!image_same_size(face, &cube) || face->bits != cube.bits)
            session_raise_manifest_error(
                ga->session, "%s: a cube's faces must be square, and of one size and depth",
                files->items[i]);
        memcpy(cube.data + size * i, face->data, size);
    }
    return cube;
}

GaTexture *scene_upload_image(Ga *ga, const Image *image, GaTextureDesc desc) {
    desc.width = image->width;
    desc.height = image->height;
    desc.pixels = image->data;
    if (image->bits == 16) {
        desc.format = GL_RGBA16;
        desc.pixel_type = GL_UNSIGNED_SHORT;
    }
    return ga_texture(ga, desc);
}

static const GaTexture *load_texture(Ga *ga, Scene *scene, const TextureSpec *spec) {
    bool is_cube = !spec->file;
    // GL expects the bottom row first, except in a cube map's faces.
    bool flip = spec->flip.is_set ? spec->flip.value : !is_cube;
    GaTextureDesc desc = {.target = is_cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                          .format = spec->srgb.value ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                          .filter = get_min_filter(spec),
                          .wrap = get_wrap_mode(spec)};
    const char *key =
        ga_format(ga, "file %x %x %x %x %d %g %s", desc.target, desc.format, desc.filter, desc.wrap,
                  flip, unwrap_number(spec->anisotropy, 1), is_cube ? "" : spec->file);
    LIST_EACH (face, &spec->faces)
        key = ga_format(ga, "%s%zu:%s", key, strlen(*face), *face);
    GaTexture *texture = g_hash_table_lookup(scene->textures, key);
    if (texture)
        return texture;

    Image image =
        is_cube ? load_cube_map(ga, &spec->faces, flip) : *load_image(ga, spec->file, flip);
    if (spec->srgb.value && image.bits == 16)
        session_raise_manifest_error(
            ga->session, "textures: '%s' has 16 bits, and GL decodes sRGB from 8 bits only",
            spec->sampler);
    texture = scene_upload_image(ga, &image, desc);
    float anisotropy = require_anisotropy(ga, spec);
    if (anisotropy > 1)
        glTexParameterf(texture->target, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    if (is_cube)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    g_hash_table_insert(scene->textures, g_strdup(key), texture);
    return texture;
}

// An earlier pass provides this frame's result; `reader` or a later pass, the previous frame's.
static TextureBinding create_pass_binding(Ga *ga, const Scene *scene, const Pass *reader,
                                          const TextureSpec *spec) {
    Pass *source = scene_get_buffer_pass(ga, scene, spec->pass);
    int frame_delay = source >= reader;
    source->is_read_next_frame |= frame_delay;
    TextureBinding binding = {.regenerate_mipmaps = spec->mipmaps};
    for (int parity = 0; parity < 2; parity++) {
        const GaTarget *target = source->targets[parity ^ frame_delay];
        binding.textures[parity] = spec->depth.value ? target->depth : target->color[0];
    }
    if (!binding.textures[0])
        session_raise_manifest_error(
            ga->session, "textures: the pass '%s' draws no \"mesh\", so it has no depth",
            source->name);
    // Readers of one pass may use different sampling parameters.
    glGenSamplers(1, &binding.sampler);
    glSamplerParameteri(binding.sampler, GL_TEXTURE_MIN_FILTER, (GLint)get_min_filter(spec));
    glSamplerParameteri(binding.sampler, GL_TEXTURE_MAG_FILTER,
                        spec->filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(binding.sampler, GL_TEXTURE_WRAP_S, (GLint)get_wrap_mode(spec));
    glSamplerParameteri(binding.sampler, GL_TEXTURE_WRAP_T, (GLint)get_wrap_mode(spec));
    float anisotropy = require_anisotropy(ga, spec);
    if (anisotropy > 1)
        glSamplerParameterf(binding.sampler, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    return binding;
}

static TextureBinding create_binding(Ga *ga, Scene *scene, const Pass *pass,
                                     const TextureSpec *spec) {
    if (!!spec->file + !!spec->faces.items + !!spec->pass != 1)
        session_raise_manifest_error(
            ga->session, "textures: '%s' needs exactly one of \"file\", \"faces\" and \"pass\"",
            spec->sampler);
    if (spec->pass ? spec->flip.is_set || spec->srgb.is_set : spec->depth.is_set)
        session_raise_manifest_error(
            ga->session,
            "textures: '%s': \"flip\" and \"srgb\" are for files, \"depth\" for passes",
            spec->sampler);
    if (spec->pass)
        return create_pass_binding(ga, scene, pass, spec);
    const GaTexture *texture = load_texture(ga, scene, spec);
    return (TextureBinding){.textures = {texture, texture}};
}

static void assign_texture_unit(Ga *ga, Pass *pass, const char *sampler, TextureBinding binding) {
    bool is_cube = binding.textures[0]->target == GL_TEXTURE_CUBE_MAP;
    if (uniforms_get_type(pass, sampler) != (is_cube ? GL_SAMPLER_CUBE : GL_SAMPLER_2D))
        session_raise_manifest_error(ga->session, "textures: '%s' must be a %s in %s", sampler,
                                     is_cube ? "samplerCube" : "sampler2D", pass->fragment_path);
    ga_uniform_int(ga, sampler, (int)pass->texture_bindings->len);
    g_array_append_val(pass->texture_bindings, binding);
}

void texture_bindings_resolve(Ga *ga, Scene *scene, Pass *pass) {
    pass->texture_bindings = session_create_array(ga->session, sizeof(TextureBinding));
    // Unsampled textures are loaded too, so that no verdict depends on the driver's optimiser.
    LIST_EACH (spec, &pass->spec->draw.textures) {
        TextureBinding binding = create_binding(ga, scene, pass, spec);
        if (uniforms_get_type(pass, spec->sampler))
            assign_texture_unit(ga, pass, spec->sampler, binding);
        const double size[] = {binding.textures[0]->width, binding.textures[0]->height, 1};
        if (g_str_has_prefix(spec->sampler, "iChannel"))
            uniforms_set_default(
                pass, ga_format(ga, "iChannelResolution[%s]", spec->sampler + strlen("iChannel")),
                size, 3);
    }
    GPtrArray *samplers = session_register_cleanup(ga->session, uniforms_list_samplers(pass),
                                                   (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < samplers->len; i++) {
        const char *sampler = samplers->pdata[i];
        if (!pass_find_texture(pass, sampler) && !model_draws_provide_sampler(pass, sampler))
            session_raise_manifest_error(ga->session,
                                         "%s samples '%s', and \"textures\" has no such key",
                                         pass->fragment_path, sampler);
    }
}

void texture_bindings_apply(const Pass *pass, int frame_parity) {
    for (guint unit = 0; unit < pass->texture_bindings->len; unit++) {
        const TextureBinding *binding =
            &g_array_index(pass->texture_bindings, TextureBinding, unit);
        const GaTexture *texture = binding->textures[frame_parity];
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(texture->target, texture->id);
        glBindSampler(unit, binding->sampler);
        if (binding->regenerate_mipmaps)
            glGenerateMipmap(texture->target);
    }
}
