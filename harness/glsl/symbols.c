#include "glsl/symbols.h"

// FNV-1a.
static uint32_t hash_text(const char *text, size_t length) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619u;
    return hash;
}

static GlslSymbol **get_bucket(const GlslSymbolTable *table, uint32_t hash) {
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void link_symbol(GlslSymbolTable *table, GlslSymbol *symbol) {
    GlslSymbol **bucket = get_bucket(table, symbol->hash);
    symbol->next = *bucket;
    *bucket = symbol;
}

static void grow_table(GlslSymbolTable *table) {
    GlslSymbol **old_buckets = table->buckets;
    size_t old_count = table->bucket_count;
    table->bucket_count = old_count ? old_count * 4 : 256;
    table->buckets = glsl_allocate_zeroed(table->bucket_count, sizeof *table->buckets);
    for (size_t i = 0; i < old_count; i++)
        for (GlslSymbol *symbol = old_buckets[i], *next; symbol; symbol = next) {
            next = symbol->next;
            link_symbol(table, symbol);
        }
    free(old_buckets);
}

GlslSymbol *glsl_intern_symbol(GlslSymbolTable *table, const char *text, size_t length) {
    if (table->symbol_count == table->bucket_count)
        grow_table(table);
    uint32_t hash = hash_text(text, length);
    for (GlslSymbol *symbol = *get_bucket(table, hash); symbol; symbol = symbol->next)
        if (symbol->hash == hash && !strncmp(symbol->text, text, length) && !symbol->text[length])
            return symbol;
    GlslSymbol *symbol = glsl_arena_allocate(&table->arena, sizeof *symbol + length + 1);
    symbol->hash = hash;
    memcpy(symbol->text, text, length);
    link_symbol(table, symbol);
    table->symbol_count++;
    return symbol;
}

void glsl_symbol_table_clear(GlslSymbolTable *table) {
    glsl_arena_clear(&table->arena);
    free(table->buckets);
    *table = (GlslSymbolTable){0};
}
