// A GLSL file with its includes resolved, and the map from its lines back to the files. No GL.
#pragma once

#include "base/error.h"
#include "glsl/rewriter.h"

typedef struct ShaderFile ShaderFile;

typedef struct {
    const char *prologue; // lines inserted after #version
    const char *epilogue; // lines appended at the end
    // Called before a file is read, except for the shared shaders. May be NULL.
    void (*on_file)(void *user_data, const char *path);
    bool (*has_extension)(const char *name); // of the driver
    void *user_data;
} ShaderFileOptions;

// `name` is relative to `directory`, as an include is to its file. A name that starts with
// "glassay/" is a shared shader. Without #version, the source is "#version 330 core". Fails on a
// missing file or an exceeded limit; syntax errors are left for the driver to report.
ShaderFile *shader_file_load(const char *directory, const char *name, ShaderFileOptions options,
                             GError **error);
void shader_file_free(ShaderFile *file);

// The text for the driver. It keeps the user's directives unless shader_file_rewrite() was called.
const char *shader_file_get_text(const ShaderFile *file);
const char *shader_file_get_path(const ShaderFile *file);
const GlslShader *shader_file_get_shader(const ShaderFile *file);

// Replaces the text with the preprocessed source, as changed by `edit`.
void shader_file_rewrite(ShaderFile *file, void (*edit)(GlslRewriter *rewriter));

// Whether the identifier occurs outside comments, in an active or an inactive branch.
bool shader_file_has_identifier(const ShaderFile *file, const char *identifier);

// Returns a compiler's log with "FILE:LINE" for each position in it. The caller frees it.
char *shader_file_translate_log(const ShaderFile *file, const char *log);
