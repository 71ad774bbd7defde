#include "workload/plugin/program.h"

#include <string.h>

#include "instrument/capabilities.h"

struct GaProgram {
    GLuint id;
    ProgramStage stages[PROGRAM_MAX_STAGES];
    int stage_count;
    GHashTable *locations; // name -> location, so that a frame makes no query to the driver
    GPtrArray *samplers;   // names, by texture unit
};

const char *const program_mesh_attributes[] = {"position", "normal", "uv", "tangent", NULL};

ShaderFile *program_load_source(Ga *ga, const char *name, const char *prologue,
                                const char *epilogue) {
    GError *error = NULL;
    ShaderFile *source =
        shader_file_load(ga->session->spec->directory, name,
                         (ShaderFileOptions){prologue, epilogue, session_record_input,
                                             gl_has_extension, ga->session},
                         &error);
    if (!source)
        session_raise_input_error(ga->session, error);
    return session_register_cleanup(ga->session, source, (GDestroyNotify)shader_file_free);
}

static GLuint compile_shader(Ga *ga, ProgramStage stage) {
    const char *text = shader_file_get_text(stage.source);
    GLuint shader = glCreateShader(stage.type);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint ok = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    if (!ok) {
        char log[8192] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        const char *translated_log = session_register_cleanup(
            ga->session, shader_file_translate_log(stage.source, log), g_free);
        ga_fail(ga, "%s does not compile:\n%s", shader_file_get_path(stage.source), translated_log);
    }
    return shader;
}

GaProgram *program_link(Ga *ga, const ProgramStage *stages, int count, const char *feedback) {
    GaProgram *program = ga_alloc(ga, 1, sizeof *program);
    program->id = glCreateProgram();
    program->stage_count = count;
    program->locations = session_create_string_table(ga->session);
    program->samplers = session_register_cleanup(
        ga->session, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    const char *files = "";
    for (int i = 0; i < count; i++) {
        program->stages[i] = stages[i];
        glAttachShader(program->id, compile_shader(ga, stages[i]));
        files =
            ga_format(ga, "%s%s%s", files, i ? ", " : "", shader_file_get_path(stages[i].source));
    }
    for (GLuint i = 0; program_mesh_attributes[i]; i++)
        glBindAttribLocation(program->id, i, program_mesh_attributes[i]);
    char **outputs = session_split_words(ga->session, feedback);
    if (*outputs)
        glTransformFeedbackVaryings(program->id, (GLsizei)g_strv_length(outputs),
                                    (const char *const *)outputs, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program->id);
    GLint ok = 0;
    glGetProgramiv(program->id, GL_LINK_STATUS, &ok);
    if (!ok) {
        char log[8192] = "";
        glGetProgramInfoLog(program->id, sizeof log, NULL, log);
        ga_fail(ga, "%s do not link:\n%s", files, g_strchomp(log));
    }
    return program;
}

GaProgram *ga_program(Ga *ga, GaProgramDesc desc) {
    const char *prologue = "";
    for (char **define = session_split_words(ga->session, desc.defines); *define; define++) {
        char *equals = strchr(*define, '=');
        if (equals)
            *equals = '\0';
        prologue = ga_format(ga, "%s#define %s %s\n", prologue, *define, equals ? equals + 1 : "1");
    }
    const struct {
        GLenum type;
        int min_gl_version;
        const char *file;
    } requested[PROGRAM_MAX_STAGES] = {
        {GL_VERTEX_SHADER, 33,
         desc.vertex || desc.compute ? desc.vertex : "glassay/fullscreen.vert"},
        {GL_TESS_CONTROL_SHADER, 40, desc.control},
        {GL_TESS_EVALUATION_SHADER, 40, desc.evaluation},
        {GL_GEOMETRY_SHADER, 33, desc.geometry},
        {GL_FRAGMENT_SHADER, 33, desc.fragment},
        {GL_COMPUTE_SHADER, 43, desc.compute}};
    ProgramStage stages[PROGRAM_MAX_STAGES];
    int count = 0;
    for (int i = 0; i < PROGRAM_MAX_STAGES; i++)
        if (requested[i].file) {
            ga_require(ga, (GaNeeds){.gl = requested[i].min_gl_version});
            stages[count++] = (ProgramStage){
                requested[i].type, program_load_source(ga, requested[i].file, prologue, NULL)};
        }
    return program_link(ga, stages, count, desc.feedback);
}

GLuint ga_program_id(const GaProgram *program) {
    return program->id;
}

void ga_use(Ga *ga, GaProgram *program) {
    ga->program = program;
    glUseProgram(program->id);
}

bool program_has_identifier(const GaProgram *program, const char *name) {
    g_autofree char *identifier = g_strndup(name, strcspn(name, ".["));
    for (int i = 0; i < program->stage_count; i++)
        if (shader_file_has_identifier(program->stages[i].source, identifier))
            return true;
    return false;
}

const ResourceList *program_list_resources(Ga *ga, const GaProgram *program, ResourceKind kind) {
    ResourceList *list = ga_alloc(ga, 1, sizeof *list);
    *list = reflection_list_resources(program->id, kind);
    return session_register_cleanup(ga->session, list, (GDestroyNotify)reflection_free_list);
}

static _Noreturn void raise_unknown_uniform(Ga *ga, const char *name) {
    const GaProgram *program = ga->program;
    const ResourceList *uniforms = program_list_resources(ga, program, RESOURCE_UNIFORM);
    GPtrArray *valid_names = g_ptr_array_new();
    for (int i = 0; i < uniforms->count; i++)
        g_ptr_array_add(valid_names, uniforms->items[i].name);
    const char *suggestion = session_suggest_name(ga->session, name, valid_names);
    session_raise_error(ga->session, SESSION_ERROR_INPUT, "%s has no uniform '%s'%s",
                        shader_file_get_path(program->stages[program->stage_count - 1].source),
                        name, suggestion);
}

static GLint find_uniform_location(Ga *ga, const char *name, bool required) {
    if (!ga->program)
        ga_fail(ga, "the uniform '%s' is set before any ga_use()", name);
    void *cached = NULL;
    if (g_hash_table_lookup_extended(ga->program->locations, name, NULL, &cached))
        return GPOINTER_TO_INT(cached);
    GLint location = glGetUniformLocation(ga->program->id, name);
    if (location < 0 && required && !program_has_identifier(ga->program, name))
        raise_unknown_uniform(ga, name);
    g_hash_table_insert(ga->program->locations, g_strdup(name), GINT_TO_POINTER(location));
    return location;
}

GLint ga_uniform(Ga *ga, const char *name) {
    return find_uniform_location(ga, name, true);
}

GLint program_find_optional_uniform(Ga *ga, const char *name) {
    return find_uniform_location(ga, name, false);
}

void ga_uniform_int(Ga *ga, const char *name, int value) {
    glUniform1i(ga_uniform(ga, name), value);
}

void ga_uniform_float(Ga *ga, const char *name, float value) {
    glUniform1f(ga_uniform(ga, name), value);
}

void ga_uniform_vec2(Ga *ga, const char *name, vec2s value) {
    glUniform2fv(ga_uniform(ga, name), 1, value.raw);
}

void ga_uniform_vec3(Ga *ga, const char *name, vec3s value) {
    glUniform3fv(ga_uniform(ga, name), 1, value.raw);
}

void ga_uniform_vec4(Ga *ga, const char *name, vec4s value) {
    glUniform4fv(ga_uniform(ga, name), 1, value.raw);
}

void ga_uniform_mat3(Ga *ga, const char *name, mat3s value) {
    glUniformMatrix3fv(ga_uniform(ga, name), 1, false, value.raw[0]);
}

void ga_uniform_mat4(Ga *ga, const char *name, mat4s value) {
    glUniformMatrix4fv(ga_uniform(ga, name), 1, false, value.raw[0]);
}

void ga_uniform_texture(Ga *ga, const char *name, const GaTexture *texture) {
    GLint location = ga_uniform(ga, name);
    if (!texture)
        ga_fail(ga, "the texture for the sampler '%s' is NULL", name);
    GPtrArray *samplers = ga->program->samplers;
    guint unit = samplers->len;
    if (!g_ptr_array_find_with_equal_func(samplers, name, g_str_equal, &unit)) {
        g_ptr_array_add(samplers, g_strdup(name));
        glUniform1i(location, (GLint)unit);
    }
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture->target, texture->id);
}
