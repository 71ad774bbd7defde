#include "instrument/program_sources.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/context_state.h"
#include "instrument/memory.h"

ShaderSource shader_read_source(GLuint shader) {
    GLint stage = 0, size = 0;
    gl->GetShaderiv(shader, GL_SHADER_TYPE, &stage);
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    char *text = memory_allocate((size_t)size + 1, 1);
    gl->GetShaderSource(shader, size + 1, NULL, text);
    return (ShaderSource){(GLenum)stage, text};
}

ShaderSource link_copy_source(const LinkArguments *link) {
    if (link->source == LINK_FROM_STRING)
        return (ShaderSource){link->stage, memory_copy_string(link->string)};
    if (link->source != LINK_FROM_STRINGS)
        return (ShaderSource){0};
    size_t size = 1;
    for (GLsizei i = 0; i < link->string_count; i++)
        size += strlen(link->strings[i]);
    char *text = memory_allocate(size, 1), *end = text;
    for (GLsizei i = 0; i < link->string_count; i++)
        end = stpcpy(end, link->strings[i]);
    return (ShaderSource){link->stage, text};
}

static bool is_driver_macro(void *user_data, const char *name, GlslVersion version) {
    (void)user_data;
    // A desktop driver also compiles GLSL ES, but without its ARB extensions.
    return gl_has_extension(name) &&
           !(version.profile == GLSL_PROFILE_ES && strncmp(name, "GL_ARB_", 7) == 0);
}

GlslShader *shader_preprocess(const char *text) {
    return glsl_preprocess((GlslSourceFile){.text = text},
                           &(GlslPreprocessorOptions){.is_es_context = gl_get_capabilities()->is_es,
                                                      .is_driver_macro = is_driver_macro});
}

static void append_source(ProgramSources *sources, ShaderSource source) {
    sources->shaders =
        memory_grow_array(sources->shaders, (size_t)sources->shader_count, sizeof source);
    sources->shaders[sources->shader_count++] = source;
}

void program_sources_free(ProgramSources *sources) {
    for (int i = 0; i < sources->shader_count; i++)
        free(sources->shaders[i].text);
    free(sources->shaders);
    *sources = (ProgramSources){0};
}

// Returns the index of the first record whose name is at least `name`.
static size_t find_lower_bound(const ShareGroup *group, GLuint name) {
    size_t low = 0, high = group->record_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (group->records[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static SourceRecord *find_record(const ShareGroup *group, GLuint name) {
    size_t index = find_lower_bound(group, name);
    return index < group->record_count && group->records[index].name == name
               ? &group->records[index]
               : NULL;
}

static void remove_record(ShareGroup *group, GLuint name) {
    SourceRecord *record = find_record(group, name);
    if (!record)
        return;
    program_sources_free(&record->sources);
    size_t following_count = --group->record_count - (size_t)(record - group->records);
    memmove(record, record + 1, following_count * sizeof *record);
}

static void store_record(ShareGroup *group, GLuint name, ProgramSources sources) {
    remove_record(group, name);
    size_t index = find_lower_bound(group, name);
    group->records = memory_grow_array(group->records, group->record_count, sizeof(SourceRecord));
    SourceRecord *record = &group->records[index];
    memmove(record + 1, record, (group->record_count++ - index) * sizeof *record);
    *record = (SourceRecord){name, sources};
}

static ShaderSource copy_source(const ShaderSource *source) {
    return (ShaderSource){source->stage, memory_copy_string(source->text)};
}

ProgramSources program_sources_copy(GLuint program) {
    ShareGroup *group = current_context->share_group;
    ProgramSources copy = {0};
    pthread_mutex_lock(&group->mutex);
    const SourceRecord *record = find_record(group, program);
    for (int i = 0; record && i < record->sources.shader_count; i++)
        append_source(&copy, copy_source(&record->sources.shaders[i]));
    pthread_mutex_unlock(&group->mutex);
    return copy;
}

// A shader has a record only while its text differs from the one that it was compiled from.
static ShaderSource copy_compiled_source(const ShareGroup *group, GLuint shader) {
    const SourceRecord *record = find_record(group, shader);
    if (!record || record->sources.shader_count == 0)
        return shader_read_source(shader);
    return copy_source(&record->sources.shaders[0]);
}

void program_sources_prepare_call(ShareGroup *group, const GlCall *call) {
    if (call->operation != OPERATION_SHADER_SOURCE || !gl->IsShader(call->shader.name))
        return;
    GLint compiled = 0;
    gl->GetShaderiv(call->shader.name, GL_COMPILE_STATUS, &compiled);
    pthread_mutex_lock(&group->mutex);
    if (compiled) {
        ProgramSources sources = {0};
        append_source(&sources, copy_compiled_source(group, call->shader.name));
        store_record(group, call->shader.name, sources);
    }
    pthread_mutex_unlock(&group->mutex);
}

static ProgramSources copy_attached_sources(const ShareGroup *group, GLuint program) {
    GLint shader_count = 0;
    gl->GetProgramiv(program, GL_ATTACHED_SHADERS, &shader_count);
    GLuint *shaders = memory_allocate((size_t)shader_count, sizeof *shaders);
    gl->GetAttachedShaders(program, shader_count, &shader_count, shaders);
    ProgramSources sources = {0};
    for (GLint i = 0; i < shader_count; i++)
        append_source(&sources, copy_compiled_source(group, shaders[i]));
    free(shaders);
    return sources;
}

static void record_link(ShareGroup *group, const GlCall *call) {
    const LinkArguments *link = &call->link;
    bool from_text = link->source == LINK_FROM_STRINGS || link->source == LINK_FROM_STRING;
    GLuint program = from_text ? (GLuint)call->result.integer : link->program;
    if (!gl->IsProgram(program))
        return;
    // A failed relink leaves the previous executable in use. The status of a first link is not
    // queried, since that would wait for a driver that links in the background.
    GLint linked = true;
    if (find_record(group, program))
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        return;
    ProgramSources sources = {0};
    if (from_text)
        append_source(&sources, link_copy_source(link));
    else if (link->source == LINK_FROM_SHADERS)
        sources = copy_attached_sources(group, program);
    store_record(group, program, sources);
}

void program_sources_finish_call(ShareGroup *group, const GlCall *call) {
    pthread_mutex_lock(&group->mutex);
    if (call->operation == OPERATION_LINK) {
        record_link(group, call);
    } else if (call->operation == OPERATION_COMPILE) {
        if (gl->IsShader(call->shader.name))
            remove_record(group, call->shader.name);
    } else if (call->operation == OPERATION_DELETE_PROGRAM ||
               call->operation == OPERATION_DELETE_SHADER) {
        // An object that is still current or attached outlives its deletion.
        if (!gl->IsProgram(call->program.name) && !gl->IsShader(call->program.name))
            remove_record(group, call->program.name);
    }
    pthread_mutex_unlock(&group->mutex);
}
