// Names that glassay's tables lack: either misspelt, or valid in the Khronos registry.
#include <string.h>

#include "base/text.h"
#include "shader_test/parser.h"

enum { MAX_EXTENSION_EDITS = 2 };

static const char *const registry_enums[] = {
#include "gl_registry_enum.inc"
    NULL};

static const char *const registry_extensions[] = {
#include "gl_registry_extension.inc"
    NULL};

bool parser_fail_unknown(Parser *parser, const char *kind, Span name,
                         const char *const *valid_names) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (; *valid_names; valid_names++)
        g_ptr_array_add(candidates, (char *)*valid_names);
    g_autofree char *suggestion = text_suggestion(parser_intern(parser, name), candidates);
    return parser_fail_with_hint(parser, kind, name, suggestion);
}

bool parser_report_enum(Parser *parser, Span name) {
    return g_strv_contains(registry_enums, parser_intern(parser, name))
               ? parser_mark_unsupported(parser, "name", name)
               : parser_fail_unknown(parser, "unknown GL name", name, registry_enums);
}

bool parser_fail_glsl_type(Parser *parser, Span name) {
    g_auto(GStrv) types = g_strsplit(
        "float vec2 vec3 vec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 double dvec2 dvec3 "
        "dvec4 int64_t i64vec2 i64vec3 i64vec4 uint64_t u64vec2 u64vec3 u64vec4 mat2 mat3 mat4 "
        "mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3 dmat2 dmat3 dmat4",
        " ", 0);
    return parser_fail_unknown(parser, "unknown GLSL type", name, (const char *const *)types);
}

static size_t get_vendor_length(const char *extension) {
    return strlen("GL_") + strcspn(extension + strlen("GL_"), "_");
}

static bool has_known_vendor(const char *name) {
    for (const char *const *known = registry_extensions; *known; known++)
        if (strncmp(name, *known, get_vendor_length(*known) + 1) == 0)
            return true;
    return false;
}

// New extensions are often another vendor's version of a known one, or its numbered successor.
static bool is_plausible_relative(const char *name, const char *known) {
    if (g_str_equal(name + get_vendor_length(name), known + get_vendor_length(known)))
        return has_known_vendor(name);
    size_t stem_length = strlen(known);
    while (g_ascii_isdigit(known[stem_length - 1]))
        stem_length--;
    if (strncmp(name, known, stem_length) != 0)
        return false;
    const char *suffix = name + stem_length;
    return *suffix && !suffix[strspn(suffix, G_CSET_DIGITS)];
}

bool is_registered_extension(const char *name) {
    return g_strv_contains(registry_extensions, name);
}

const char *find_intended_extension(const char *name) {
    if (is_registered_extension(name))
        return NULL;
    const char *nearest = NULL;
    int min_distance = MAX_EXTENSION_EDITS + 1;
    for (const char *const *known = registry_extensions; *known; known++) {
        int distance = text_edit_distance(name, *known);
        if (distance < min_distance && !is_plausible_relative(name, *known)) {
            min_distance = distance;
            nearest = *known;
        }
    }
    return nearest;
}
