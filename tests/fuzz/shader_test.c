// libFuzzer's entry to the .shader_test parser. Beside the sanitizers' checks, it holds an accepted
// script to what the code that runs it takes for granted.
#include <stdint.h>
#include <string.h>

#include "shader_test/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const Script *script) {
    const VertexData *vertices = &script->vertices;
    g_assert(vertices->bytes->len == (guint)vertices->rows * (guint)vertices->stride);
    g_assert(script->width >= 1 && script->width <= SCRIPT_MAX_SIDE);
    g_assert(script->height >= 1 && script->height <= SCRIPT_MAX_SIDE);
    for (guint i = 0; i < script->shaders->len; i++) {
        Span source = g_array_index(script->shaders, Shader, i).source;
        g_assert(strnlen(source.start, (size_t)source.length) == (size_t)source.length);
    }
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = &g_array_index(script->steps, Step, i);
        g_assert(step->int_count <= (int)G_N_ELEMENTS(step->ints));
        g_assert(!memchr(step->text.start, '\n', (size_t)step->text.length));
        g_assert(i == 0 || step->line > step[-1].line);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Script) script = script_parse("input", g_strndup((const char *)data, size), &error);
    if (script)
        check(script);
    else
        g_assert(g_str_has_prefix(error->message, "input:") && g_ascii_isdigit(error->message[6]));
    return 0;
}
