// The stack of open files: reads lines, resolves #include, and inserts the options' text.
#include "glsl/preprocessor_state.h"

static const char *intern_text(GlslPreprocessor *preprocessor, const char *text) {
    return glsl_intern_symbol(&preprocessor->symbols, text, strlen(text))->text;
}

static GlslToken create_directive(GlslPreprocessor *preprocessor, const GlslToken *location,
                                  const char *text, size_t length) {
    return (GlslToken){glsl_intern_symbol(&preprocessor->symbols, text, length)->text,
                       location->line, location->file_index, GLSL_TOKEN_DIRECTIVE,
                       GLSL_FLAG_DIRECTIVE_START | GLSL_FLAG_IN_DIRECTIVE};
}

void glsl_report_error(GlslPreprocessor *preprocessor, GlslStatus status, const GlslToken *location,
                       const char *format, ...) {
    if (glsl_is_stopped(preprocessor) || status == preprocessor->shader.status)
        return;
    preprocessor->shader.status = status;
    GlslString *error = &preprocessor->error, directive = {0};
    const GlslFile *file = &preprocessor->files.items[location->file_index];
    error->count = 0;
    if (file->is_generated)
        glsl_append_format(error, "%s: ", file->path);
    else
        glsl_append_format(error, "%s:%u: ", file->path, location->line);
    size_t cause_offset = error->count;
    va_list arguments;
    va_start(arguments, format);
    glsl_append_format_list(error, format, arguments);
    va_end(arguments);
    glsl_append_format(&directive, "#error %s", error->items + cause_offset);
    GLSL_APPEND(&preprocessor->tokens, create_directive(preprocessor, location, directive.items,
                                                        strcspn(directive.items, "\r\n")));
    free(directive.items);
}

bool glsl_check_depth(GlslPreprocessor *preprocessor, size_t depth, const GlslToken *location,
                      const char *construct) {
    if (depth >= GLSL_MAX_NESTING_DEPTH)
        glsl_report_error(preprocessor, GLSL_STATUS_LIMIT_EXCEEDED, location,
                          "nesting of %s exceeds the limit of %d levels", construct,
                          GLSL_MAX_NESTING_DEPTH);
    return depth < GLSL_MAX_NESTING_DEPTH;
}

// `identity` is NULL for generated text.
static void push_file(GlslPreprocessor *preprocessor, const char *path, const char *text,
                      GlslSymbol *identity, bool is_inactive) {
    uint16_t file_index = (uint16_t)preprocessor->files.count;
    GLSL_APPEND(&preprocessor->files, (GlslFile){intern_text(preprocessor, path), !identity});
    GLSL_APPEND(&preprocessor->numberings, (GlslNumbering){0});
    size_t length = strlen(text);
    if (identity) {
        identity->is_loaded = true;
        identity->open_count++;
        preprocessor->source_size += length;
    }
    if (preprocessor->source_size > GLSL_MAX_SOURCE_SIZE) {
        glsl_report_error(preprocessor, GLSL_STATUS_LIMIT_EXCEEDED,
                          &(GlslToken){.line = 1, .file_index = file_index},
                          "the shader with its includes exceeds the limit of %d MiB",
                          GLSL_MAX_SOURCE_SIZE >> 20);
        return;
    }
    GlslLexer lexer = glsl_lexer_create(&preprocessor->symbols, text, length, file_index);
    GLSL_APPEND(&preprocessor->open_files, (GlslOpenFile){lexer, identity, is_inactive});
}

static void push_generated_text(GlslPreprocessor *preprocessor, const char *text) {
    if (text)
        push_file(preprocessor, preprocessor->files.items[0].path, text, NULL, false);
}

static GlslSymbol *get_identity(GlslPreprocessor *preprocessor, const GlslSourceFile *file) {
    const char *identity = file->identity ? file->identity : file->path;
    return glsl_intern_symbol(&preprocessor->symbols, identity, strlen(identity));
}

// Returns NULL or an error message.
static const char *load_include(GlslPreprocessor *preprocessor, GlslTokens line,
                                GlslSourceFile *file) {
    const GlslPreprocessorOptions *options = &preprocessor->options;
    if (!options->load_include)
        return "#include is not available for this shader";
    if (line.count < 3 || line.items[2].kind != GLSL_TOKEN_FILE_NAME)
        return "#include needs a \"file\" in quotes";
    const char *quoted = line.items[2].text;
    const char *name =
        glsl_intern_symbol(&preprocessor->symbols, quoted + 1, strlen(quoted) - 2)->text;
    return options->load_include(
        options->user_data, preprocessor->files.items[line.items->file_index].path, name, file);
}

static void include_file(GlslPreprocessor *preprocessor, GlslTokens line, bool is_inactive) {
    if (++preprocessor->include_count > GLSL_MAX_INCLUDE_COUNT) {
        glsl_report_error(preprocessor, GLSL_STATUS_LIMIT_EXCEEDED, line.items,
                          "the shader exceeds the limit of %d includes", GLSL_MAX_INCLUDE_COUNT);
        return;
    }
    GlslSourceFile file = {0};
    const char *error = load_include(preprocessor, line, &file);
    if (error) {
        if (!is_inactive)
            glsl_report_error(preprocessor, GLSL_STATUS_INCLUDE_ERROR, line.items, "%s", error);
        return;
    }
    GlslSymbol *identity = get_identity(preprocessor, &file);
    if (is_inactive ? identity->is_loaded : identity->has_pragma_once)
        return;
    // A file with an include guard may be entered once more while it is open.
    if (identity->open_count >= 2)
        glsl_report_error(preprocessor, GLSL_STATUS_INCLUDE_ERROR, line.items,
                          "include cycle: %s includes itself", file.path);
    else if (glsl_check_depth(preprocessor, preprocessor->open_files.count, line.items, "#include"))
        push_file(preprocessor, file.path, file.text, identity, is_inactive);
}

static bool is_directive(GlslTokens line, const char *name) {
    return line.count >= 2 && line.items->flags & GLSL_FLAG_DIRECTIVE_START &&
           glsl_token_equals(&line.items[1], name);
}

// Returns whether `line` is #include or #pragma once.
static bool execute_file_directive(GlslPreprocessor *preprocessor, const GlslOpenFile *file,
                                   GlslTokens line) {
    bool is_inactive = file->is_inactive || !glsl_is_branch_active(preprocessor);
    if (is_directive(line, "include")) {
        include_file(preprocessor, line, is_inactive);
        return true;
    }
    if (!is_directive(line, "pragma") || line.count < 3 ||
        !glsl_token_equals(&line.items[2], "once"))
        return false;
    if (!is_inactive && file->identity)
        file->identity->has_pragma_once = true;
    return true;
}

static void set_default_version(GlslPreprocessor *preprocessor) {
    glsl_set_version(preprocessor, preprocessor->options.is_es_context
                                       ? (GlslVersion){100, GLSL_PROFILE_ES}
                                       : (GlslVersion){110, GLSL_PROFILE_CORE});
}

// Schedules the text that belongs at the start of the shader. Returns false if `first_line` must
// be read again after that text.
static bool insert_prologue(GlslPreprocessor *preprocessor, GlslTokens first_line,
                            GlslLexer line_start) {
    bool is_version = is_directive(first_line, "version");
    preprocessor->has_prologue = true;
    if (!is_version)
        preprocessor->open_files.items[preprocessor->open_files.count - 1].lexer = line_start;
    push_generated_text(preprocessor, preprocessor->options.prologue);
    if (!is_version && preprocessor->options.default_directive)
        push_generated_text(preprocessor, preprocessor->options.default_directive);
    else if (!is_version)
        set_default_version(preprocessor);
    return is_version;
}

// Appends the next line of the shader to source_tokens and returns it. Empty at the end.
static GlslTokens read_line(GlslPreprocessor *preprocessor) {
    GlslTokenArray *tokens = &preprocessor->source_tokens;
    while (preprocessor->open_files.count && !glsl_is_stopped(preprocessor)) {
        GlslOpenFile *file = &preprocessor->open_files.items[preprocessor->open_files.count - 1];
        GlslLexer line_start = file->lexer;
        size_t start = tokens->count;
        if (!glsl_lexer_read_line(&file->lexer, tokens)) {
            if (file->identity)
                file->identity->open_count--;
            preprocessor->open_files.count--;
            continue;
        }
        GlslTokens line = {tokens->items + start, tokens->count - start};
        if (execute_file_directive(preprocessor, file, line)) {
            tokens->count = start;
        } else if (file->is_inactive) {
            for (size_t i = start; i < tokens->count; i++)
                tokens->items[i].flags |= GLSL_FLAG_NOT_EMITTED;
        } else {
            if (preprocessor->has_prologue || insert_prologue(preprocessor, line, line_start))
                return line;
            tokens->count = start;
        }
    }
    return (GlslTokens){0};
}

static GlslToken join_directive(GlslPreprocessor *preprocessor, GlslTokens line) {
    GlslString text = {0};
    glsl_append_text(&text, "#");
    for (size_t i = 1; i < line.count; i++) {
        if (i > 1 && line.items[i].flags & GLSL_FLAG_SPACE_BEFORE)
            glsl_append_text(&text, " ");
        glsl_append_text(&text, line.items[i].text);
    }
    GlslToken directive = create_directive(preprocessor, line.items, text.items, text.count);
    free(text.items);
    return directive;
}

GlslToken glsl_read_source_token(GlslPreprocessor *preprocessor) {
    const GlslTokenArray *tokens = &preprocessor->source_tokens;
    while (preprocessor->next_source_index == tokens->count) {
        GlslTokens line = read_line(preprocessor);
        preprocessor->next_source_index = tokens->count;
        if (!line.count)
            return (GlslToken){.text = ""};
        const GlslToken *last = &line.items[line.count - 1];
        if (glsl_token_equals(last, "/*"))
            glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR, last, "unterminated comment");
        if (line.items->flags & GLSL_FLAG_DIRECTIVE_START) {
            if (glsl_execute_directive(preprocessor, line))
                return join_directive(preprocessor, line);
        } else if (glsl_is_branch_active(preprocessor)) {
            preprocessor->next_source_index -= line.count;
        }
    }
    return tokens->items[preprocessor->next_source_index++];
}

GlslShader *glsl_preprocess(GlslSourceFile file, const GlslPreprocessorOptions *options) {
    GlslPreprocessor *preprocessor = glsl_allocate_zeroed(1, sizeof *preprocessor);
    if (options)
        preprocessor->options = *options;
    if (!file.path)
        file.path = "0";
    push_file(preprocessor, file.path, file.text, get_identity(preprocessor, &file), false);
    push_generated_text(preprocessor, preprocessor->options.epilogue);
    if (preprocessor->open_files.count == 2) { // the epilogue is read last
        GlslOpenFile *open_files = preprocessor->open_files.items, main_file = open_files[0];
        open_files[0] = open_files[1];
        open_files[1] = main_file;
    }
    glsl_expand_source(preprocessor);
    if (preprocessor->conditionals.count)
        glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR,
                          &preprocessor->conditionals.items->directive, "#if without #endif");
    if (!preprocessor->has_version)
        set_default_version(preprocessor);

    GlslShader *shader = &preprocessor->shader;
    shader->tokens = glsl_terminate_tokens(&preprocessor->tokens);
    shader->source_tokens = glsl_terminate_tokens(&preprocessor->source_tokens);
    shader->files = preprocessor->files.items;
    shader->error = preprocessor->error.items;
    return shader;
}

void glsl_shader_free(GlslShader *shader) {
    GlslPreprocessor *preprocessor = (GlslPreprocessor *)shader;
    if (!preprocessor)
        return;
    glsl_symbol_table_clear(&preprocessor->symbols);
    free(preprocessor->tokens.items);
    free(preprocessor->source_tokens.items);
    free(preprocessor->files.items);
    free(preprocessor->numberings.items);
    free(preprocessor->open_files.items);
    free(preprocessor->conditionals.items);
    free(preprocessor->error.items);
    free(preprocessor);
}
