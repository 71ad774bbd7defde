#include "glsl/pattern.h"

#include <assert.h>

#include "glsl/buffer.h"

typedef enum {
    ELEMENT_LITERAL,
    ELEMENT_NOT,
    ELEMENT_USE,
    // These are captured:
    ELEMENT_ALTERNATIVES,
    ELEMENT_IDENTIFIER,
    ELEMENT_ARGUMENT,
    ELEMENT_EXPRESSION,
    ELEMENT_ARGUMENTS,
} ElementKind;

typedef struct {
    ElementKind kind;
    const char *text;
} Element;

// The indices of the tokens that end an argument and an expression which start at some token.
typedef struct {
    uint32_t argument_end, expression_end;
} Extent;

struct GlslMatcher {
    GlslTokens tokens;
    GlslString text; // the pattern, split into the elements' strings
    GLSL_ARRAY(Element) elements;
    Extent *extents; // by token; NULL if no element needs them
};

static Element parse_element(char *text) {
    static const Element placeholders[] = {{ELEMENT_USE, "$use"},
                                           {ELEMENT_IDENTIFIER, "$identifier"},
                                           {ELEMENT_ARGUMENT, "$argument"},
                                           {ELEMENT_EXPRESSION, "$expression"},
                                           {ELEMENT_ARGUMENTS, "$arguments"}};
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(placeholders); i++)
        if (strcmp(text, placeholders[i].text) == 0)
            return placeholders[i];
    size_t length = strlen(text);
    if (*text == '$') {
        assert(strncmp(text, "$not(", strlen("$not(")) == 0 && text[length - 1] == ')');
        text[length - 1] = '\0';
        return (Element){ELEMENT_NOT, text + strlen("$not(")};
    }
    bool has_alternatives = strpbrk(text + 1, "|*") && strcmp(text, "||") != 0;
    return (Element){has_alternatives ? ELEMENT_ALTERNATIVES : ELEMENT_LITERAL, text};
}

// One backward pass, so that matching a placeholder takes constant time.
static Extent *compute_extents(GlslTokens tokens) {
    Extent *extents = glsl_allocate_zeroed(tokens.count + 1, sizeof *extents);
    GLSL_ARRAY(uint32_t) closing_indices = {0};
    uint32_t count = (uint32_t)tokens.count;
    extents[count] = (Extent){count, count};
    for (uint32_t i = count; i-- > 0;) {
        char character = tokens.items[i].text[0];
        extents[i] = extents[i + 1];
        if (strchr(")]}", character)) {
            GLSL_APPEND(&closing_indices, i);
            extents[i] = (Extent){i, i};
        } else if (strchr("([{", character)) {
            extents[i] =
                extents[closing_indices.count ? closing_indices.items[--closing_indices.count] + 1
                                              : count];
        } else if (character == ';') {
            extents[i] = (Extent){i, i};
        } else if (character == ',') {
            extents[i].argument_end = i;
        }
    }
    free(closing_indices.items);
    return extents;
}

GlslMatcher *glsl_matcher_new(GlslTokens tokens, const char *pattern) {
    GlslMatcher *matcher = glsl_allocate_zeroed(1, sizeof *matcher);
    matcher->tokens = tokens;
    glsl_append_text(&matcher->text, pattern);
    size_t capture_count = 1;
    for (char *cursor = matcher->text.items; *(cursor += strspn(cursor, " "));) {
        char *start = cursor;
        cursor += strcspn(cursor, " ");
        if (*cursor)
            *cursor++ = '\0';
        Element element = parse_element(start);
        GLSL_APPEND(&matcher->elements, element);
        capture_count += element.kind >= ELEMENT_ALTERNATIVES;
        if (element.kind >= ELEMENT_ARGUMENT && !matcher->extents)
            matcher->extents = compute_extents(tokens);
    }
    assert(capture_count <= GLSL_MAX_CAPTURE_COUNT);
    return matcher;
}

void glsl_matcher_free(GlslMatcher *matcher) {
    free(matcher->text.items);
    free(matcher->elements.items);
    free(matcher->extents);
    free(matcher);
}

// A declared name follows its type, which ends with an identifier or an array size.
bool glsl_is_use(GlslTokens tokens, size_t index) {
    if (index == 0)
        return true;
    const GlslToken *previous = &tokens.items[index - 1];
    return previous->kind == GLSL_TOKEN_IDENTIFIER
               ? glsl_token_matches(previous, "return|else|do|case")
               : !glsl_token_matches(previous, ".|]");
}

// Advances *index past the tokens that the element consumes.
static bool match_element(const GlslMatcher *matcher, const Element *element, size_t *index) {
    size_t start = *index;
    const GlslToken *token = &matcher->tokens.items[start];
    switch (element->kind) {
    case ELEMENT_NOT:
        return !glsl_token_matches(token, element->text);
    case ELEMENT_USE:
        return glsl_is_use(matcher->tokens, start);
    case ELEMENT_LITERAL:
        *index += glsl_token_equals(token, element->text);
        break;
    case ELEMENT_ALTERNATIVES:
        *index += glsl_token_matches(token, element->text);
        break;
    case ELEMENT_IDENTIFIER:
        *index += token->kind == GLSL_TOKEN_IDENTIFIER;
        break;
    case ELEMENT_ARGUMENT:
        *index = matcher->extents[start].argument_end;
        break;
    case ELEMENT_EXPRESSION:
    case ELEMENT_ARGUMENTS:
        *index = matcher->extents[start].expression_end;
        break;
    }
    return *index > start || element->kind == ELEMENT_ARGUMENTS;
}

static bool match_at_index(const GlslMatcher *matcher, size_t start, GlslMatch *match) {
    size_t index = start, capture_count = 1;
    for (size_t i = 0; i < matcher->elements.count; i++) {
        const Element *element = &matcher->elements.items[i];
        size_t element_start = index;
        if (!match_element(matcher, element, &index))
            return false;
        if (element->kind >= ELEMENT_ALTERNATIVES)
            match->captures[capture_count++] = (GlslRange){element_start, index};
    }
    match->captures[0] = (GlslRange){start, index};
    return index > start;
}

bool glsl_matcher_find(const GlslMatcher *matcher, GlslRange range, GlslMatch *match) {
    *match = (GlslMatch){0};
    for (size_t start = range.start; start < range.end; start++)
        if (match_at_index(matcher, start, match) && match->captures[0].end <= range.end)
            return true;
    return false;
}

bool glsl_find_pattern(GlslTokens tokens, const char *pattern, GlslMatch *match) {
    GlslMatcher *matcher = glsl_matcher_new(tokens, pattern);
    GlslMatch unused;
    bool is_found =
        glsl_matcher_find(matcher, (GlslRange){0, tokens.count}, match ? match : &unused);
    glsl_matcher_free(matcher);
    return is_found;
}
