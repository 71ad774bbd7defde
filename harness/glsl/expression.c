// The integer expressions of #if, #elif and #line, by precedence climbing. Arithmetic wraps at
// 64 bits.
#include "glsl/preprocessor_state.h"

typedef enum {
    OPERATOR_LOGICAL_OR,
    OPERATOR_LOGICAL_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_AND,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_MODULO,
    OPERATOR_COUNT,
} Operator;

// In the order of Operator.
static const struct {
    const char *text;
    int precedence;
} operators[OPERATOR_COUNT] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                               {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                               {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};

typedef struct {
    GlslPreprocessor *preprocessor;
    const GlslToken *directive, *cursor;
    size_t depth;
    bool is_unevaluated; // within an operand that && or || short-circuits
} Parser;

static int64_t report_error(const Parser *parser, const char *cause, const char *token_text) {
    glsl_report_error(parser->preprocessor, GLSL_STATUS_SYNTAX_ERROR, parser->directive,
                      "#%s: %s '%s'", parser->directive->text, cause,
                      *token_text ? token_text : "end of line");
    return 0;
}

static int64_t divide(const Parser *parser, Operator operation, int64_t left, int64_t right) {
    if (right == 0)
        return parser->is_unevaluated
                   ? 0
                   : report_error(parser, "division by zero in", operators[operation].text);
    if (right == -1) // INT64_MIN / -1 overflows
        return operation == OPERATOR_DIVIDE ? (int64_t)(0 - (uint64_t)left) : 0;
    return operation == OPERATOR_DIVIDE ? left / right : left % right;
}

static int64_t apply_operator(const Parser *parser, Operator operation, int64_t left,
                              int64_t right) {
    switch (operation) {
    case OPERATOR_LOGICAL_OR:
        return left || right;
    case OPERATOR_LOGICAL_AND:
        return left && right;
    case OPERATOR_OR:
        return left | right;
    case OPERATOR_XOR:
        return left ^ right;
    case OPERATOR_AND:
        return left & right;
    case OPERATOR_EQUAL:
        return left == right;
    case OPERATOR_NOT_EQUAL:
        return left != right;
    case OPERATOR_LESS:
        return left < right;
    case OPERATOR_GREATER:
        return left > right;
    case OPERATOR_LESS_EQUAL:
        return left <= right;
    case OPERATOR_GREATER_EQUAL:
        return left >= right;
    case OPERATOR_SHIFT_LEFT:
        return (int64_t)((uint64_t)left << (right & 63));
    case OPERATOR_SHIFT_RIGHT:
        return left >> (right & 63);
    case OPERATOR_ADD:
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case OPERATOR_SUBTRACT:
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case OPERATOR_MULTIPLY:
        return (int64_t)((uint64_t)left * (uint64_t)right);
    default:
        return divide(parser, operation, left, right);
    }
}

static int64_t parse_binary(Parser *parser, int min_precedence);

static int64_t parse_integer(const Parser *parser, const char *text) {
    char *suffix = NULL;
    uint64_t value = strtoull(text, &suffix, 0);
    suffix += *suffix == 'u' || *suffix == 'U';
    return *suffix ? report_error(parser, "invalid integer", text) : (int64_t)value;
}

static int64_t parse_unary(Parser *parser) {
    const GlslToken *token = parser->cursor;
    bool is_operand = token->kind == GLSL_TOKEN_NUMBER || token->kind == GLSL_TOKEN_IDENTIFIER;
    if (!is_operand && !glsl_token_matches(token, "(|+|-|~|!"))
        return report_error(parser, "expected an operand before", token->text);
    parser->cursor++;
    if (token->kind == GLSL_TOKEN_NUMBER)
        return parse_integer(parser, token->text);
    if (token->kind == GLSL_TOKEN_IDENTIFIER) // not a macro
        return 0;
    if (!glsl_check_depth(parser->preprocessor, parser->depth, parser->directive, "an expression"))
        return 0;
    parser->depth++;
    int64_t value = *token->text == '(' ? parse_binary(parser, 1) : parse_unary(parser);
    parser->depth--;
    switch (*token->text) {
    case '(':
        if (!glsl_token_equals(parser->cursor, ")"))
            return report_error(parser, "expected ')' before", parser->cursor->text);
        parser->cursor++;
        return value;
    case '-':
        return (int64_t)(0 - (uint64_t)value);
    case '~':
        return ~value;
    case '!':
        return !value;
    default:
        return value;
    }
}

static int64_t parse_binary(Parser *parser, int min_precedence) {
    int64_t left = parse_unary(parser);
    while (!glsl_is_stopped(parser->preprocessor)) {
        Operator operation = 0;
        while (operation < OPERATOR_COUNT &&
               !glsl_token_equals(parser->cursor, operators[operation].text))
            operation++;
        if (operation == OPERATOR_COUNT || operators[operation].precedence < min_precedence)
            break;
        parser->cursor++;
        bool was_unevaluated = parser->is_unevaluated;
        parser->is_unevaluated |= operation == (left ? OPERATOR_LOGICAL_OR : OPERATOR_LOGICAL_AND);
        int64_t right = parse_binary(parser, operators[operation].precedence + 1);
        parser->is_unevaluated = was_unevaluated;
        left = apply_operator(parser, operation, left, right);
    }
    return left;
}

int64_t glsl_evaluate_expression(GlslPreprocessor *preprocessor, const GlslToken *directive,
                                 const GlslToken **cursor) {
    Parser parser = {preprocessor, directive, .cursor = *cursor};
    int64_t value = parse_binary(&parser, 1);
    *cursor = parser.cursor;
    return value;
}
