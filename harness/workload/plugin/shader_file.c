#include "workload/plugin/shader_file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/paths.h"

struct ShaderFile {
    GlslShader *shader;
    char *text;
    GlslLineMap line_map;
};

typedef struct {
    char *path, *identity;
    char *text; // NULL if there is an error
    GError *error;
} CachedFile;

typedef struct {
    ShaderFileOptions options;
    GHashTable *files; // path -> CachedFile
} Loader;

static void free_cached_file(void *data) {
    CachedFile *file = data;
    g_free(file->path);
    g_free(file->identity);
    g_free(file->text);
    g_clear_error(&file->error);
    g_free(file);
}

static const CachedFile *read_file(Loader *loader, const char *directory, const char *name) {
    bool is_shared = g_str_has_prefix(name, "glassay/");
    g_autofree char *shared_directory = is_shared ? paths_installed("share/glassay/glsl") : NULL;
    g_autofree char *path = g_canonicalize_filename(name, is_shared ? shared_directory : directory);
    CachedFile *file = g_hash_table_lookup(loader->files, path);
    if (file)
        return file;
    file = g_new0(CachedFile, 1);
    file->path = g_steal_pointer(&path);
    g_hash_table_insert(loader->files, file->path, file);
    if (!is_shared && loader->options.on_file)
        loader->options.on_file(loader->options.user_data, file->path);
    file->text = file_read_text(file->path, GLSL_MAX_SOURCE_SIZE, &file->error);
    struct stat info;
    if (stat(file->path, &info) == 0)
        file->identity = g_strdup_printf("%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
    return file;
}

static const char *load_include(void *loader, const char *including_path, const char *name,
                                GlslSourceFile *source) {
    g_autofree char *directory = g_path_get_dirname(including_path);
    const CachedFile *file = read_file(loader, directory, name);
    *source = (GlslSourceFile){file->path, file->identity, file->text};
    return file->error ? file->error->message : NULL;
}

static bool is_driver_macro(void *user_data, const char *name, GlslVersion version) {
    const Loader *loader = user_data;
    (void)version;
    return loader->options.has_extension(name);
}

ShaderFile *shader_file_load(const char *directory, const char *name, ShaderFileOptions options,
                             GError **error) {
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_cached_file);
    Loader loader = {options, files};
    const CachedFile *main_file = read_file(&loader, directory, name);
    if (main_file->error) {
        g_propagate_error(error, g_error_copy(main_file->error));
        return NULL;
    }
    GlslShader *shader =
        glsl_preprocess((GlslSourceFile){main_file->path, main_file->identity, main_file->text},
                        &(GlslPreprocessorOptions){.default_directive = "#version 330 core",
                                                   .prologue = options.prologue,
                                                   .epilogue = options.epilogue,
                                                   .load_include = load_include,
                                                   .is_driver_macro = is_driver_macro,
                                                   .user_data = &loader});
    if (shader->status != GLSL_STATUS_OK && shader->status != GLSL_STATUS_SYNTAX_ERROR) {
        error_set(error, "%s", shader->error);
        glsl_shader_free(shader);
        return NULL;
    }
    ShaderFile *file = g_new0(ShaderFile, 1);
    file->shader = shader;
    file->text = glsl_emit_tokens(shader->source_tokens, &file->line_map);
    return file;
}

static void clear_text(ShaderFile *file) {
    g_clear_pointer(&file->text, free);
    free(file->line_map.locations);
    file->line_map = (GlslLineMap){0};
}

void shader_file_free(ShaderFile *file) {
    clear_text(file);
    glsl_shader_free(file->shader);
    g_free(file);
}

const char *shader_file_get_text(const ShaderFile *file) {
    return file->text;
}

const char *shader_file_get_path(const ShaderFile *file) {
    return file->shader->files[0].path;
}

const GlslShader *shader_file_get_shader(const ShaderFile *file) {
    return file->shader;
}

void shader_file_rewrite(ShaderFile *file, void (*edit)(GlslRewriter *rewriter)) {
    clear_text(file);
    GlslRewriter *rewriter = glsl_rewriter_new(file->shader);
    edit(rewriter);
    file->text = glsl_rewriter_emit(rewriter, &file->line_map);
    glsl_rewriter_free(rewriter);
    // The driver must not accept the shader without the edit, so it receives an #error.
    if (!file->text)
        file->text = file->shader->error
                         ? glsl_emit_tokens(file->shader->tokens, &file->line_map)
                         : strdup("#error the rewritten shader exceeds the size limit\n");
}

static bool contains_token(GlslTokens tokens, const char *text) {
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind == GLSL_TOKEN_IDENTIFIER &&
            glsl_token_equals(&tokens.items[i], text))
            return true;
    return false;
}

bool shader_file_has_identifier(const ShaderFile *file, const char *identifier) {
    return contains_token(file->shader->source_tokens, identifier) ||
           contains_token(file->shader->tokens, identifier);
}

static gboolean replace_position(const GMatchInfo *match, GString *output, void *user_data) {
    const ShaderFile *file = user_data;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    guint64 line = g_ascii_strtoull(digits, NULL, 10);
    if (line < 1 || line > file->line_map.line_count) {
        g_string_append(output, shader_file_get_path(file));
        return false;
    }
    GlslLocation location = file->line_map.locations[line - 1];
    const GlslFile *origin = &file->shader->files[location.file_index];
    g_string_append(output, origin->path);
    if (!origin->is_generated)
        g_string_append_printf(output, ":%u", location.line);
    return false;
}

char *shader_file_translate_log(const ShaderFile *file, const char *log) {
    // Mesa writes "0:12(5)", NVIDIA "0(12) ", and others "ERROR: 0:12".
    g_autoptr(GRegex) position = g_regex_new("(?:^|(?<=: ))0[:(](\\d+)(?:\\(\\d+\\)|\\) ?)?",
                                             G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_strchomp(
        g_regex_replace_eval(position, log, -1, 0, 0, replace_position, (void *)file, NULL));
}
