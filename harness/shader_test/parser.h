// What the parsers of a script's sections share.
#pragma once

#include "shader_test/script.h"

typedef struct {
    Script *script;
    int line;
    bool in_comment; // between /* and */ in [require]
    GError **error;
} Parser;

// Sets the error for the current line, and returns false.
bool parser_fail(Parser *parser, const char *problem, Span text);
bool parser_fail_with_hint(Parser *parser, const char *problem, Span text, const char *hint);

// As parser_fail(), and suggests the nearest of `valid_names`, which ends with NULL.
bool parser_fail_unknown(Parser *parser, const char *kind, Span name,
                         const char *const *valid_names);
bool parser_fail_glsl_type(Parser *parser, Span name);

// For a name that span_to_enum() lacks: unsupported if the registry has it, or else an error.
bool parser_report_enum(Parser *parser, Span name);

bool is_registered_extension(const char *name);

// The registered extension of which `name`, which starts with GL_, is a misspelling, or NULL.
const char *find_intended_extension(const char *name);

// A pattern of commands.def with placeholders, such as "clear depth FLOAT". The caller frees it.
char *format_pattern(const char *pattern);

// How much `line` differs from a result of format_pattern().
int measure_form_distance(const char *line, const char *form);

// Records a feature that piglit has and glassay lacks, and returns true: parsing continues.
bool parser_mark_unsupported(Parser *parser, const char *problem, Span text);

// A copy that lives as long as the script.
const char *parser_intern(Parser *parser, Span span);

// Each takes one line, which is neither empty nor a comment.
bool parse_requirement(Parser *parser, const char *line);
bool parse_vertex_data(Parser *parser, const char *line);
bool parse_command(Parser *parser, const char *line);
