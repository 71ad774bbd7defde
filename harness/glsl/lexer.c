#include "glsl/lexer.h"

// <ctype.h> depends on the application's locale.
static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_identifier_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || is_digit(character);
}

// A preprocessing number: the compiler validates its digits and suffix.
static size_t scan_number(const char *text) {
    bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    for (size_t length = 1;; length++) {
        char character = text[length], previous = text[length - 1];
        bool is_exponent_sign = (character == '+' || character == '-') && !is_hexadecimal &&
                                (previous == 'e' || previous == 'E');
        if (!is_identifier_character(character) && character != '.' && !is_exponent_sign)
            return length;
    }
}

static size_t scan_punctuator(const char *text) {
    if (text[1] == text[0] && strchr("<>+-&|^#", text[0]))
        return text[2] == '=' && strchr("<>", text[0]) ? 3 : 2;
    return text[1] == '=' && strchr("<>+-*/%&|^=!", text[0]) ? 2 : 1;
}

size_t glsl_scan_token(const char *text, GlslTokenKind *kind) {
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        *kind = GLSL_TOKEN_NUMBER;
        return scan_number(text);
    }
    size_t length = 0;
    while (is_identifier_character(text[length]))
        length++;
    if (length) {
        *kind = GLSL_TOKEN_IDENTIFIER;
        return length;
    }
    *kind = strchr("(),;.=*+-/{}[]<>!?:&|^%~#", *text) ? GLSL_TOKEN_PUNCTUATOR : GLSL_TOKEN_INVALID;
    return scan_punctuator(text);
}

// A line ends with LF, CR or CR LF.
static size_t get_newline_length(const char *text, const char *end) {
    if (text == end || (*text != '\n' && *text != '\r'))
        return 0;
    return *text == '\r' && text + 1 < end && text[1] == '\n' ? 2 : 1;
}

GlslLexer glsl_lexer_create(GlslSymbolTable *symbols, const char *text, size_t length,
                            uint16_t file_index) {
    const char *end = text + length;
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    size_t backslash_count = 0;
    for (const char *input = text; input < end; input++)
        backslash_count += *input == '\\';
    char *output = glsl_arena_allocate(&symbols->arena, length + 1);
    const char **continuation =
        glsl_arena_allocate(&symbols->arena, (backslash_count + 1) * sizeof *continuation);
    GlslLexer lexer = {symbols, output, continuation, 1, file_index};
    while (text < end) {
        size_t newline_length = get_newline_length(text + (*text == '\\'), end);
        if (newline_length && *text == '\\') {
            *continuation++ = output;
            text += 1 + newline_length;
        } else if (newline_length) {
            *output++ = '\n';
            text += newline_length;
        } else {
            *output++ = *text++;
        }
    }
    return lexer;
}

// Skips spaces and comments, up to a token, a newline or the end. Returns whether there were any.
static bool skip_whitespace(GlslLexer *lexer) {
    const char *start = lexer->cursor, *cursor = start;
    for (;;) {
        if (*cursor == ' ' || *cursor == '\t' || *cursor == '\v' || *cursor == '\f') {
            cursor++;
        } else if (cursor[0] == '/' && cursor[1] == '/') {
            cursor += strcspn(cursor, "\n");
        } else if (cursor[0] == '/' && cursor[1] == '*') {
            const char *end = cursor + 2;
            uint32_t newline_count = 0;
            for (; *end && (end[0] != '*' || end[1] != '/'); end++)
                newline_count += *end == '\n';
            if (!*end)
                break;
            lexer->line += newline_count;
            cursor = end + 2;
        } else {
            break;
        }
    }
    lexer->cursor = cursor;
    return cursor != start;
}

static GlslToken read_token(GlslLexer *lexer, bool expects_file_name) {
    const char *start = lexer->cursor;
    for (; *lexer->continuations && *lexer->continuations <= start; lexer->continuations++)
        lexer->line++;
    GlslTokenKind kind;
    size_t length = glsl_scan_token(start, &kind);
    if (expects_file_name && *start == '"') {
        size_t name_length = strcspn(start + 1, "\"\n");
        if (start[1 + name_length] == '"') {
            kind = GLSL_TOKEN_FILE_NAME;
            length = name_length + 2;
        }
    }
    lexer->cursor += length;
    if (start[0] == '/' && start[1] == '*') {
        kind = GLSL_TOKEN_INVALID;
        length = 2;
        lexer->cursor = start + strlen(start);
    }
    return (GlslToken){glsl_intern_symbol(lexer->symbols, start, length)->text, lexer->line,
                       lexer->file_index, (uint8_t)kind, 0};
}

bool glsl_lexer_read_line(GlslLexer *lexer, GlslTokenArray *tokens) {
    size_t count = 0;
    bool is_directive = false;
    for (;;) {
        bool has_space = skip_whitespace(lexer);
        if (!*lexer->cursor)
            return count > 0;
        if (*lexer->cursor == '\n') {
            lexer->cursor++;
            lexer->line++;
            if (count)
                return true;
            continue;
        }
        GlslToken token =
            read_token(lexer, is_directive && count == 2 &&
                                  glsl_token_equals(&tokens->items[tokens->count - 1], "include"));
        if (count == 0 && glsl_token_equals(&token, "#")) {
            is_directive = true;
            token.flags |= GLSL_FLAG_DIRECTIVE_START;
        }
        token.flags |= (is_directive ? GLSL_FLAG_IN_DIRECTIVE : 0) |
                       (has_space || count == 0 ? GLSL_FLAG_SPACE_BEFORE : 0);
        GLSL_APPEND(tokens, token);
        count++;
    }
}
