// Assertions on GLSL text that ignore its whitespace.
#pragma once

#include <glib.h>

#include "glsl/preprocessor.h"
#include "unit.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GlslShader, glsl_shader_free)

static inline GlslShader *preprocess_text(const char *text) {
    return glsl_preprocess((GlslSourceFile){.text = text}, NULL);
}

// The tokens' text, separated by spaces.
static inline char *join_tokens(GlslTokens tokens) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < tokens.count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", tokens.items[i].text);
    return g_string_free(text, false);
}

// `expected` must contain no macros.
static inline void assert_same_tokens(const char *actual, const char *expected) {
    assert_non_null(actual);
    g_autoptr(GlslShader) actual_shader = preprocess_text(actual);
    g_autoptr(GlslShader) expected_shader = preprocess_text(expected);
    g_autofree char *actual_text = join_tokens(actual_shader->tokens);
    g_autofree char *expected_text = join_tokens(expected_shader->tokens);
    assert_string_equal(actual_text, expected_text);
}
