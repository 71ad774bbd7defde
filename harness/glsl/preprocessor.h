// The preprocessor of GLSL 4.60 and GLSL ES 3.20 (chapter 3 of either specification), with
// #include and #pragma once.
//
// A rewritten shader must mean what the original means to the driver, so this follows Mesa where
// Mesa departs from the specifications:
// - a macro's arguments are expanded even where they are operands of ##;
// - #line numbers the next line in every version;
// - the compatibility profile does not define GL_core_profile;
// - with N defined as 2, "N.0" is emitted as the number 2.0.
#pragma once

#include "glsl/token.h"

typedef enum { GLSL_PROFILE_CORE, GLSL_PROFILE_COMPATIBILITY, GLSL_PROFILE_ES } GlslProfile;

typedef struct {
    int number; // 330 for GLSL 3.30
    GlslProfile profile;
} GlslVersion;

// The strings must stay valid until glsl_preprocess() returns.
typedef struct {
    const char *path;
    const char *identity; // equal for all paths to one file; default: `path`
    const char *text;
} GlslSourceFile;

// Zero is the default of every member.
typedef struct {
    bool is_es_context;            // without #version, the shader is GLSL ES 1.00 instead of 1.10
    const char *default_directive; // a #version line, inserted if the shader has none
    const char *prologue;          // lines inserted after #version
    const char *epilogue;          // lines appended to the shader

    // Fills `file` and returns NULL, or returns an error message. Also called for an #include in
    // an inactive branch, whose file only contributes source_tokens and whose error is ignored.
    const char *(*load_include)(void *user_data, const char *including_path, const char *name,
                                GlslSourceFile *file);

    // Whether the driver predefines the macro `name`, which starts with "GL_", as 1. Called once
    // for each such name that a condition tests, except for GL_ARB_* in GLSL ES.
    bool (*is_driver_macro)(void *user_data, const char *name, GlslVersion version);
    void *user_data;
} GlslPreprocessorOptions;

typedef enum {
    GLSL_STATUS_OK,
    GLSL_STATUS_SYNTAX_ERROR,   // or #error. Preprocessing continued to the end
    GLSL_STATUS_INCLUDE_ERROR,  // preprocessing stopped
    GLSL_STATUS_LIMIT_EXCEEDED, // preprocessing stopped
} GlslStatus;

typedef struct {
    const char *path;
    bool is_generated; // text from the options, which has the path of the main file
} GlslFile;

// Immutable, so threads may share it.
typedef struct {
    // Active code with macros expanded. #version, #extension and #pragma remain as
    // GLSL_TOKEN_DIRECTIVE, and an error becomes an #error. A token from a macro's body has the
    // location of the invocation.
    GlslTokens tokens;
    // The text as written, with all branches and directives, except that #include and
    // #pragma once are resolved.
    GlslTokens source_tokens;
    const GlslFile *files; // one for each inclusion; files[0] is the main file
    GlslVersion version;
    GlslStatus status;
    const char *error; // "PATH:LINE: cause", or NULL for GLSL_STATUS_OK
} GlslShader;

// Never returns NULL. `file.path` defaults to "0", and `options` may be NULL.
GlslShader *glsl_preprocess(GlslSourceFile file, const GlslPreprocessorOptions *options);

// Accepts NULL.
void glsl_shader_free(GlslShader *shader);
