// Interned token text. Each distinct string is stored once, with the preprocessor's state for it.
#pragma once

#include "glsl/buffer.h"

typedef struct GlslSymbol {
    struct GlslSymbol *next; // in its hash bucket
    struct GlslMacro *macro; // NULL if undefined
    uint32_t hash;
    uint32_t parameter_number; // from 1, while a #define with this parameter is parsed
    bool is_driver_queried;
    // For the identity of a file:
    bool has_pragma_once, is_loaded;
    uint8_t open_count;
    char text[];
} GlslSymbol;

typedef struct {
    GlslArena arena;
    GlslSymbol **buckets;
    size_t bucket_count, symbol_count;
} GlslSymbolTable;

GlslSymbol *glsl_intern_symbol(GlslSymbolTable *table, const char *text, size_t length);
void glsl_symbol_table_clear(GlslSymbolTable *table);

// The token's text must be interned.
static inline GlslSymbol *glsl_get_symbol(const GlslToken *token) {
    return (GlslSymbol *)(void *)(token->text - offsetof(GlslSymbol, text));
}
