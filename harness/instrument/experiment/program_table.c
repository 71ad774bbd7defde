#include "instrument/experiment/program_table.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"

typedef struct {
    GLuint name; // a copy, which saves an indirection in each step of a search
    Program *program;
} TableEntry;

struct ProgramTable {
    pthread_mutex_t mutex;
    atomic_int reference_count;
    TableEntry *entries; // sorted by name
    size_t entry_count;
};

ProgramTable *program_table_create(void) {
    ProgramTable *table = memory_allocate(1, sizeof *table);
    pthread_mutex_init(&table->mutex, NULL);
    return program_table_retain(table);
}

ProgramTable *program_table_retain(ProgramTable *table) {
    table->reference_count++;
    return table;
}

void program_table_release(ProgramTable *table) {
    if (--table->reference_count > 0)
        return;
    for (size_t i = 0; i < table->entry_count; i++) {
        Program *program = table->entries[i].program;
        for (int kind = 0; kind < VARIANT_KIND_COUNT; kind++)
            free(program->variants[kind].locations);
        program_sources_free(&program->sources);
        free(program->uniform_slots);
        free(program);
    }
    free(table->entries);
    pthread_mutex_destroy(&table->mutex);
    free(table);
}

static int compare_entries(const void *left, const void *right) {
    GLuint left_name = ((const TableEntry *)left)->name;
    GLuint right_name = ((const TableEntry *)right)->name;
    return (left_name > right_name) - (left_name < right_name);
}

static Program *find_unlocked(const ProgramTable *table, GLuint name) {
    if (table->entry_count == 0)
        return NULL;
    const TableEntry *entry = bsearch(&(TableEntry){.name = name}, table->entries,
                                      table->entry_count, sizeof *entry, compare_entries);
    return entry ? entry->program : NULL;
}

Program *program_table_find(ProgramTable *table, GLuint name) {
    pthread_mutex_lock(&table->mutex);
    Program *program = find_unlocked(table, name);
    pthread_mutex_unlock(&table->mutex);
    return program;
}

Program *program_table_find_or_add(ProgramTable *table, GLuint name) {
    pthread_mutex_lock(&table->mutex);
    Program *program = find_unlocked(table, name);
    if (!program) {
        program = memory_allocate(1, sizeof *program);
        program->name = name;
        program->sources = program_sources_copy(name);
        table->entries = memory_grow_array(table->entries, table->entry_count, sizeof(TableEntry));
        size_t index = table->entry_count++;
        for (; index > 0 && table->entries[index - 1].name > name; index--)
            table->entries[index] = table->entries[index - 1];
        table->entries[index] = (TableEntry){name, program};
    }
    pthread_mutex_unlock(&table->mutex);
    return program;
}

Program *program_table_get(ProgramTable *table, size_t index) {
    pthread_mutex_lock(&table->mutex);
    Program *program = index < table->entry_count ? table->entries[index].program : NULL;
    pthread_mutex_unlock(&table->mutex);
    return program;
}

void program_check_staleness(Program *program) {
    if (!program->name || program->is_stale)
        return;
    ProgramSources sources = program_sources_copy(program->name);
    program->is_stale = !gl->IsProgram(program->name) ||
                        program_get_parameter(program->name, GL_DELETE_STATUS) ||
                        sources.shader_count != program->sources.shader_count;
    for (int i = 0; i < sources.shader_count && !program->is_stale; i++)
        program->is_stale = strcmp(sources.shaders[i].text, program->sources.shaders[i].text) != 0;
    program_sources_free(&sources);
}

GLint program_get_parameter(GLuint name, GLenum parameter) {
    GLint value = 0;
    gl->GetProgramiv(name, parameter, &value);
    return value;
}

bool program_can_unbind_current(void) {
    GLuint name = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    return !name || !program_get_parameter(name, GL_DELETE_STATUS);
}
