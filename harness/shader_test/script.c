// Splits a file into sections.
#include <glad/gl.h>
#include <string.h>

#include "shader_test/parser.h"

enum { DEFAULT_SIDE = 250, QUOTE_LIMIT = 120 };

static const char passthrough[] = "#if __VERSION__ < 130\n"
                                  "#define in attribute\n"
                                  "#endif\n"
                                  "in vec4 piglit_vertex;\n"
                                  "void main() { gl_Position = piglit_vertex; }\n";

static bool parse_include_path(Parser *parser, const char *line) {
    Span path = scan_rest(line);
    path.length -= path.length > 1 && path.start[path.length - 1] == '/'; // which GL rejects
    g_ptr_array_add(parser->script->include_paths, (char *)parser_intern(parser, path));
    return true;
}

// A damaged heading here would otherwise drop its whole section without an error.
static bool reject_passthrough_line(Parser *parser, const char *line) {
    return parser_fail(parser, "[vertex shader passthrough] takes no text, but is followed by",
                       scan_rest(line));
}

static bool parse_geometry_layout(Parser *parser, const char *line) {
    static const char *const keys[] = {"input type", "output type", "vertices out", NULL};
    for (const char *const *key = keys; *key; key++)
        if (scan_keyword(&line, *key))
            return true;
    return parser_fail_unknown(parser, "unknown geometry layout", scan_rest(line), keys);
}

typedef struct {
    const char *heading;
    bool (*parse_line)(Parser *parser, const char *line);
    GLenum target;      // for a section that is source text
    bool unsupported;   // piglit has it and glassay does not
    const char *source; // for a section that represents a fixed shader
} Section;

static const Section sections[] = {
    {"[require]", .parse_line = parse_requirement},
    {"[vertex data]", .parse_line = parse_vertex_data},
    {"[test]", .parse_line = parse_command},
    {"[vertex shader]", .target = GL_VERTEX_SHADER},
    {"[vertex shader passthrough]", reject_passthrough_line, .target = GL_VERTEX_SHADER,
     .source = passthrough},
    {"[tessellation control shader]", .target = GL_TESS_CONTROL_SHADER},
    {"[tessellation evaluation shader]", .target = GL_TESS_EVALUATION_SHADER},
    {"[geometry shader]", .target = GL_GEOMETRY_SHADER},
    {"[fragment shader]", .target = GL_FRAGMENT_SHADER},
    {"[compute shader]", .target = GL_COMPUTE_SHADER},
    {"[vertex program]", .target = GL_VERTEX_PROGRAM_ARB},
    {"[fragment program]", .target = GL_FRAGMENT_PROGRAM_ARB},
    {"[shader include]", .target = GL_SHADER_INCLUDE_ARB},
    {"[shader include paths]", .parse_line = parse_include_path},
    {"[geometry layout]", parse_geometry_layout, .unsupported = true},
    {"[elements]", .unsupported = true},
    {"[vertex shader spirv]", .unsupported = true},
    {"[tessellation control shader spirv]", .unsupported = true},
    {"[tessellation evaluation shader spirv]", .unsupported = true},
    {"[geometry shader spirv]", .unsupported = true},
    {"[fragment shader spirv]", .unsupported = true},
    {"[compute shader spirv]", .unsupported = true},
    {"[vertex shader specializations]", .unsupported = true},
    {"[tessellation control shader specializations]", .unsupported = true},
    {"[tessellation evaluation shader specializations]", .unsupported = true},
    {"[geometry shader specializations]", .unsupported = true},
    {"[fragment shader specializations]", .unsupported = true},
    {"[compute shader specializations]", .unsupported = true},
};

static char *format_problem(const char *problem, Span text) {
    return g_strdup_printf("%s '%.*s%s'", problem, MIN(text.length, QUOTE_LIMIT), text.start,
                           text.length > QUOTE_LIMIT ? "..." : "");
}

bool parser_fail_with_hint(Parser *parser, const char *problem, Span text, const char *hint) {
    g_autofree char *description = format_problem(problem, text);
    return FAIL(parser->error, "%s:%d: %s%s", parser->script->name, parser->line, description,
                hint);
}

bool parser_fail(Parser *parser, const char *problem, Span text) {
    return parser_fail_with_hint(parser, problem, text, "");
}

bool parser_mark_unsupported(Parser *parser, const char *problem, Span text) {
    if (parser->script->unsupported)
        return true;
    g_autofree char *description = format_problem(problem, text);
    parser->script->unsupported = g_strdup_printf("%s on line %d", description, parser->line);
    return true;
}

const char *parser_intern(Parser *parser, Span span) {
    return g_string_chunk_insert_len(parser->script->words, span.start, span.length);
}

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static const Section *find_section(const char *line) {
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (strncmp(line, sections[i].heading, strlen(sections[i].heading)) == 0)
            return &sections[i];
    return NULL;
}

static bool fail_unknown_section(Parser *parser, Span heading) {
    const char *headings[G_N_ELEMENTS(sections) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        headings[i] = sections[i].heading;
    return parser_fail_unknown(parser, "unknown section", heading, headings);
}

// Reads the section whose heading is at `*cursor`, and leaves `*cursor` at the next one.
static bool parse_section(Parser *parser, const char **cursor) {
    Script *script = parser->script;
    const Section *section = find_section(*cursor);
    Span heading = scan_rest(*cursor);
    if (!section)
        return fail_unknown_section(parser, heading);
    if (!scan_end(*cursor + strlen(section->heading)))
        return parser_fail(parser, "unexpected text at the end of", heading);
    if (section->unsupported)
        parser_mark_unsupported(parser, "section", heading);
    else if (section->parse_line == parse_vertex_data && script->vertices.line)
        return parser_fail(parser, "a second", heading);
    else if (section->parse_line == parse_vertex_data)
        script->vertices.line = parser->line;
    Shader shader = {.line = parser->line++};
    const char *start = next_line(*cursor), *line = start;
    for (; *line && *line != '['; line = next_line(line), parser->line++) {
        if (!section->parse_line)
            continue;
        const char *first = skip_whitespace(line);
        if (!scan_end(first) && !section->parse_line(parser, first))
            return false;
    }
    *cursor = line;
    if (section->target) {
        shader.target = section->target;
        shader.source = section->source ? (Span){section->source, (int)strlen(section->source)}
                                        : (Span){start, (int)(line - start)};
        shader.needs_version = section->source != NULL;
        g_array_append_val(script->shaders, shader);
    }
    return true;
}

// Files rely on this rule: a shader is given a version only if no directive follows in the file.
static void mark_unversioned(Script *script) {
    const char *directive = script->text;
    for (guint i = 0; i < script->shaders->len; i++) {
        Shader *shader = &g_array_index(script->shaders, Shader, i);
        if (shader->needs_version)
            continue;
        if (directive && directive < shader->source.start)
            directive = strstr(shader->source.start, "#version ");
        shader->needs_version = !directive;
    }
}

static bool parse_sections(Parser *parser) {
    Script *script = parser->script;
    const char *cursor = script->text;
    for (; *cursor && *cursor != '['; cursor = next_line(cursor))
        parser->line++;
    bool required = false;
    while (*cursor) {
        required |= find_section(cursor) == &sections[0];
        if (!parse_section(parser, &cursor))
            return false;
    }
    mark_unversioned(script);
    if (!required)
        return FAIL(parser->error, "%s:1: no [require] section", script->name);
    return script->shaders->len > 0 || script->steps->len > 0 || script->unsupported ||
           FAIL(parser->error, "%s:1: no shader and no command, so nothing to test", script->name);
}

Script *script_parse(const char *name, char *text, GError **error) {
    g_autoptr(Script) script = g_new(Script, 1);
    *script = (Script){
        .name = g_strdup(name),
        .words = g_string_chunk_new(4096),
        .requirements = g_array_new(false, false, sizeof(Requirement)),
        .width = DEFAULT_SIDE,
        .height = DEFAULT_SIDE,
        .shaders = g_array_new(false, false, sizeof(Shader)),
        .include_paths = g_ptr_array_new(),
        .vertices = {.columns = g_array_new(false, false, sizeof(Column)),
                     .bytes = g_byte_array_new()},
        .steps = g_array_new(false, false, sizeof(Step)),
    };
    script->text = text;
    Parser parser = {script, .line = 1, .error = error};
    return parse_sections(&parser) ? g_steal_pointer(&script) : NULL;
}

void script_free(Script *script) {
    g_array_unref(script->requirements);
    g_array_unref(script->shaders);
    g_ptr_array_unref(script->include_paths);
    g_array_unref(script->vertices.columns);
    g_byte_array_unref(script->vertices.bytes);
    g_array_unref(script->steps);
    g_string_chunk_free(script->words);
    g_free(script->unsupported);
    g_free(script->text);
    g_free(script->name);
    g_free(script);
}
