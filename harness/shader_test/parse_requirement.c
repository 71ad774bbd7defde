// The lines of [require].
#include <math.h>
#include <string.h>

#include "shader_test/parser.h"

static bool check_line_end(Parser *parser, const char *line, const char *rest) {
    return scan_end(rest) || parser_fail(parser, "unexpected text at the end of", scan_rest(line));
}

// Suggests the nearest keyword, followed by the numbers of `line`.
static bool fail_unknown_requirement(Parser *parser, const char *line) {
    static const char *const keywords[] = {"GL >=",
                                           "GL CORE >=",
                                           "GL COMPAT >=",
                                           "GL ES >=",
                                           "GLSL >=",
                                           "GLSL ES >=",
                                           "SIZE",
                                           "rlimit",
                                           "depthbuffer",
                                           "SSO ENABLED",
                                           "SEPARABLE PROGRAM ENABLED",
                                           "SPIRV YES",
                                           "SPIRV NO",
                                           "SPIRV ONLY",
                                           "ignore_missing_uniforms"};
    const char *text = parser_intern(parser, scan_rest(line));
    const char *numbers = text + strcspn(text, G_CSET_DIGITS);
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        g_ptr_array_add(forms, g_strchomp(g_strjoin(" ", keywords[i], numbers, NULL)));
    const char *underscore = strchr(text, '_');
    for (int i = 0; underscore && i < 2; i++) { // an extension with a wrong prefix, or with none
        g_autofree char *name = g_strconcat("GL_", i ? text : underscore + 1, NULL);
        if (is_registered_extension(name))
            g_ptr_array_add(forms, g_steal_pointer(&name));
    }
    g_ptr_array_add(forms, NULL);
    return parser_fail_unknown(parser, "unknown requirement", scan_rest(line),
                               (const char *const *)forms->pdata);
}

static bool add_requirement(Parser *parser, Requirement requirement, const char *line,
                            const char *rest) {
    requirement.text = scan_rest(line);
    requirement.line = parser->line;
    g_array_append_val(parser->script->requirements, requirement);
    return check_line_end(parser, line, rest);
}

// GL [CORE | COMPAT | ES] >= 3.2, or GLSL [ES] >= 1.50
static bool parse_version(Parser *parser, RequirementKind kind, const char *line,
                          const char *cursor) {
    Script *script = parser->script;
    if (scan_keyword(&cursor, "ES"))
        script->es = true;
    else if (scan_keyword(&cursor, "COMPAT"))
        script->compatibility = true;
    else if (scan_keyword(&cursor, "CORE"))
        script->gl_version = MAX(script->gl_version, 310);
    Requirement requirement = {.kind = kind};
    double version = 0;
    if (!scan_comparison(&cursor, &requirement.comparison) ||
        !scan_scalar(&cursor, (Scalar){SCALAR_DOUBLE, sizeof version}, &version) ||
        !(version >= 1 && version < 10))
        return parser_fail(parser, "expected a comparison and a version in", scan_rest(line));
    requirement.value = (int)lround(version * 100);
    int *min_version = kind == REQUIRE_GL ? &script->gl_version : &script->glsl_version;
    if (!(requirement.comparison & ORDER_LESS))
        *min_version = MAX(*min_version, requirement.value);
    return add_requirement(parser, requirement, line, cursor);
}

static bool parse_size(Parser *parser, const char *line, const char *cursor) {
    Script *script = parser->script;
    return (scan_int(&cursor, &script->width) && scan_int(&cursor, &script->height) &&
            scan_end(cursor) && MIN(script->width, script->height) >= 1 &&
            MAX(script->width, script->height) <= SCRIPT_MAX_SIDE) ||
           parser_fail(parser, "expected a width and a height from 1 to 16384 in", scan_rest(line));
}

// An extension, the absence of one, or a limit with its comparison.
static bool parse_named_requirement(Parser *parser, const char *line) {
    const char *cursor = line;
    scan_keyword(&cursor, "require");
    bool absent = scan_keyword(&cursor, "!"), limit = scan_keyword(&cursor, "INT");
    Span name = {0};
    scan_word(&cursor, &name);
    bool lacks_prefix = strncmp(name.start, "ARB_", 4) == 0;
    if (!lacks_prefix && strncmp(name.start, "GL_", 3) != 0)
        return fail_unknown_requirement(parser, line);
    Requirement requirement = {.kind = absent ? REQUIRE_NO_EXTENSION : REQUIRE_EXTENSION};
    if (scan_comparison(&cursor, &requirement.comparison) || limit) {
        requirement.kind = REQUIRE_LIMIT;
        if (absent || !requirement.comparison || !scan_int(&cursor, &requirement.value))
            return parser_fail(parser, "expected a comparison and a number in", scan_rest(line));
        if (!span_to_enum(name, &requirement.limit))
            return parser_report_enum(parser, name) && check_line_end(parser, line, cursor);
    }
    g_autofree char *full_name =
        g_strdup_printf("%s%.*s", lacks_prefix ? "GL_" : "", name.length, name.start);
    requirement.name = g_string_chunk_insert(parser->script->words, full_name);
    if (requirement.kind != REQUIRE_LIMIT)
        requirement.intended_name = find_intended_extension(requirement.name);
    // piglit's own files have names in the wrong case, so those are accepted.
    if (requirement.intended_name &&
        g_ascii_strcasecmp(requirement.name, requirement.intended_name) == 0)
        requirement.name = g_steal_pointer(&requirement.intended_name);
    return add_requirement(parser, requirement, line, cursor);
}

static bool scan_unsupported_requirement(const char **cursor) {
    static const char *const keywords[] = {"SPIRV YES", "SPIRV NO", "SPIRV ONLY",
                                           "ignore_missing_uniforms"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (scan_keyword(cursor, keywords[i]))
            return true;
    const char *rest = *cursor;
    gint64 limit = 0;
    if (!scan_keyword(&rest, "rlimit") ||
        !scan_scalar(&rest, (Scalar){SCALAR_UNSIGNED, sizeof limit}, &limit))
        return false;
    *cursor = rest;
    return true;
}

static bool skip_comment(Parser *parser, const char *line) {
    Span text = scan_rest(line);
    if (!parser->in_comment && strncmp(line, "/*", 2) != 0)
        return false;
    parser->in_comment = !g_strstr_len(text.start, text.length, "*/");
    return true;
}

bool parse_requirement(Parser *parser, const char *line) {
    Script *script = parser->script;
    const char *cursor = line;
    if (skip_comment(parser, line) || *line == ';')
        return true;
    if (scan_keyword(&cursor, "GLSL"))
        return parse_version(parser, REQUIRE_GLSL, line, cursor);
    if (scan_keyword(&cursor, "GL"))
        return parse_version(parser, REQUIRE_GL, line, cursor);
    if (scan_keyword(&cursor, "SIZE"))
        return parse_size(parser, line, cursor);
    if (scan_keyword(&cursor, "depthbuffer"))
        script->depth_buffer = true;
    else if (scan_unsupported_requirement(&cursor))
        parser_mark_unsupported(parser, "requirement", scan_rest(line));
    else if (scan_keyword(&cursor, "SSO ENABLED"))
        script->separate_programs = true;
    else if (scan_keyword(&cursor, "SEPARABLE PROGRAM ENABLED"))
        script->separable = true;
    else
        return parse_named_requirement(parser, line);
    return check_line_end(parser, line, cursor);
}
