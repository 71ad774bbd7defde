// Replaces texture lookups with arithmetic.
#include "glsl/cheap_fragment.h"

#include "glsl/buffer.h"
#include "glsl/rewriter.h"

enum { MAX_FETCH_NAME_COUNT = 128 };

typedef struct {
    const char *name;
    bool is_legacy; // it names the sampler's dimension, as texture2D does
    bool is_declared, is_called;
} FetchName;

// Removes the first of the space-separated `prefixes` that *text starts with, if any.
static bool skip_prefix(const char **text, const char *prefixes) {
    for (const char *prefix = prefixes; *prefix; prefix += *prefix == ' ') {
        size_t length = strcspn(prefix, " ");
        if (strncmp(*text, prefix, length) == 0) {
            *text += length;
            return true;
        }
        prefix += length;
    }
    return false;
}

// Every built-in lookup is a stem followed by optional parts in a fixed order.
static bool parse_fetch_name(const char *text, FetchName *fetch) {
    static const char *const parts[] = {"Rect Array",     "Proj",  "Lod Grad Gather",
                                        "Offsets Offset", "Clamp", "ARB EXT OES NV"};
    *fetch = (FetchName){.name = text};
    bool is_shadow = skip_prefix(&text, "shadow");
    if (!is_shadow && !skip_prefix(&text, "texture texelFetch"))
        return false;
    fetch->is_legacy = skip_prefix(&text, "1D 2D 3D Cube Buffer");
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(parts); i++)
        skip_prefix(&text, parts[i]);
    return !*text && (fetch->is_legacy || !is_shadow);
}

// Returns the number of distinct functions in the shader that are named like a lookup.
static size_t collect_fetch_names(GlslTokens tokens, FetchName *fetches) {
    size_t count = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        FetchName fetch;
        if (!glsl_token_equals(&tokens.items[i + 1], "(") ||
            !parse_fetch_name(tokens.items[i].text, &fetch))
            continue;
        size_t index = 0;
        while (index < count && strcmp(fetches[index].name, fetch.name) != 0)
            index++;
        if (index == MAX_FETCH_NAME_COUNT)
            continue;
        if (index == count)
            fetches[count++] = fetch;
        bool is_call = glsl_is_use(tokens, i);
        fetches[index].is_called |= is_call;
        fetches[index].is_declared |= !is_call;
    }
    return count;
}

// Returns the pattern of the shader's lookups, which the caller frees, or NULL if it has none.
// Every name ends with '|', so that even a single one is a capture, and the coordinates are $3.
static char *create_fetch_pattern(const GlslShader *shader) {
    FetchName fetches[MAX_FETCH_NAME_COUNT];
    size_t count = collect_fetch_names(shader->tokens, fetches);
    // A shader's own function is usually a polyfill around a real lookup. Only desktop GLSL 1.30
    // and later let it overload a built-in.
    bool can_overload = shader->version.profile != GLSL_PROFILE_ES && shader->version.number >= 130;
    GlslString pattern = {0};
    for (size_t i = 0; i < count; i++)
        if (fetches[i].is_called &&
            (!fetches[i].is_declared || (can_overload && !fetches[i].is_legacy)))
            glsl_append_format(&pattern, "%s%s|", pattern.count ? "" : "$use ", fetches[i].name);
    if (pattern.count)
        glsl_append_text(&pattern, " ( $argument , $argument $arguments )");
    return pattern.items;
}

bool glsl_has_fetches(const GlslShader *shader) {
    char *pattern = create_fetch_pattern(shader);
    bool has_fetches = pattern != NULL;
    free(pattern);
    return has_fetches;
}

static void append_overload(GlslString *code, GlslVersion version, const char *function,
                            const char *result_type, const char *parameter_type,
                            const char *expression) {
    // At medium precision the coordinates' contribution would round to zero.
    const char *precision = version.profile == GLSL_PROFILE_ES ? "highp " : "";
    glsl_append_format(code, "%s%s %s(", precision, result_type, function);
    if (strcmp(function, "ga_texel") == 0)
        glsl_append_format(code, "%s%s texel, ", precision, result_type);
    glsl_append_format(code, "%s%s p) { return %s; }\n", precision, parameter_type, expression);
}

// As few instructions as keep the coordinates live. The channels differ, or the compiler would do
// the arithmetic on them once instead of three times. Only a depth comparison returns a float.
static char *create_declarations(const GlslShader *shader) {
    static const char *const texels[][2] = {{"vec4", "vec4(vec3(0.5, 0.45, 0.55) + p * 1e-7, 1.0)"},
                                            {"float", "p.x * p.y + p.z"},
                                            {"ivec4", "texel"},
                                            {"uvec4", "texel"}};
    // GLSL ES has no implicit conversion from integer coordinates.
    static const char *const coordinates[][2] = {
        {"float", "vec3(p)"}, {"vec2", "p.xyx"},
        {"vec3", "p"},        {"vec4", "vec3(p.xy, p.z + p.w)"},
        {"int", "vec3(p)"},   {"ivec2", "vec3(p.xyx)"},
        {"ivec3", "vec3(p)"}};
    GlslString code = {0};
    GlslVersion version = shader->version;
    // GL_EXT_gpu_shader4 adds unsigned samplers to GLSL 1.10 and 1.20.
    bool has_unsigned =
        version.number >= 130 ||
        glsl_find_pattern(shader->tokens,
                          "usampler1D*|usampler2D*|usampler3D|usamplerCube|usamplerBuffer", NULL);
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(texels) - !has_unsigned; i++)
        append_overload(&code, version, "ga_texel", texels[i][0], "vec3", texels[i][1]);
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(coordinates); i++)
        append_overload(&code, version, "ga_coordinates", "vec3", coordinates[i][0],
                        coordinates[i][1]);
    return code.items;
}

char *glsl_remove_fetches(const GlslShader *shader, bool keep_coordinates) {
    char *pattern = create_fetch_pattern(shader);
    if (!pattern)
        return NULL;
    char *declarations = create_declarations(shader);
    // The original call only selects the overload, so the compiler removes it.
    const char *replacement =
        keep_coordinates ? "ga_texel($0, ga_coordinates($3))" : "ga_texel($0, gl_FragCoord.xyz)";
    char *source = glsl_rewrite_shader(
        shader, &(GlslRule){pattern, replacement, .declarations = declarations});
    free(declarations);
    free(pattern);
    return source;
}
