// A .shader_test file, parsed and checked. Nothing here calls GL.
#pragma once

#include "base/error.h"
#include "shader_test/scan.h"

#define SCRIPT_FILE_LIMIT ((size_t)16 << 20)

enum { SCRIPT_MAX_SIDE = 16384, SCRIPT_MAX_UNITS = 192 };

typedef enum {
    REQUIRE_GL, // versions are times 100
    REQUIRE_GLSL,
    REQUIRE_EXTENSION,
    REQUIRE_NO_EXTENSION,
    REQUIRE_LIMIT,
} RequirementKind;

// A line of [require] that a driver may not meet.
typedef struct {
    RequirementKind kind;
    Comparison comparison;
    int value;
    int limit;                 // the parameter name for glGetIntegerv()
    const char *name;          // of the extension
    const char *intended_name; // the registered extension that `name` seems to misspell, or NULL
    int line;
    Span text;
} Requirement;

typedef struct {
    unsigned target; // a shader stage, the target of an assembly program, or a named string
    int line;        // of the heading
    Span source;
    bool needs_version; // the required GLSL version must be prepended
} Shader;

// A column of [vertex data].
typedef struct {
    const char *name;
    Scalar stored;
    unsigned stored_type; // the same, as GL names it
    ScalarKind read_as;   // by the shader
    int count, matrix_column, offset;
} Column;

typedef struct {
    int line; // of the heading; 0 if there is none
    GArray *columns;
    GByteArray *bytes;
    int stride, rows;
} VertexData;

typedef union {
    float f[32];
    double d[16];
    gint32 i[32];
    guint32 u[32];
    gint64 l[16];
    guint64 ul[16];
} Values;

// A line of [test]. commands.def says which arguments it has.
typedef struct {
    int command; // the row of commands.def
    int variant;
    int line;
    Span text;
    int ints[10], int_count;
    const char *words[2];
    Shape shape;
    Values values;
    bool has_wrong_value_count; // there were too few values, and the rest are 0, or too many
} Step;

typedef struct {
    char *name, *text;
    GStringChunk *words;

    // The first feature in the file that glassay does not implement. Such a script cannot be run.
    char *unsupported;

    GArray *requirements;
    int gl_version, glsl_version; // the minimum, times 100; 0 if not given
    bool es, compatibility;
    bool depth_buffer, separate_programs, separable;
    int width, height;

    GArray *shaders;
    GPtrArray *include_paths;
    VertexData vertices;
    GArray *steps;
} Script;

// Takes ownership of `text`. Errors start with "NAME:LINE: ".
Script *script_parse(const char *name, char *text, GError **error);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)
