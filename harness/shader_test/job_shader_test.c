// Runs one .shader_test file.
#include "base/file.h"
#include "results/output_images.h"
#include "shader_test/test_run.h"
#include "worker/job.h"

enum { CLEAN, DIRTY };

static const struct {
    bool (*handler)(TestRun *run, const Step *step);
    int effect;
} commands[] = {
#define COMMAND(pattern, handler, variant, effect) {do_##handler, effect},
#include "shader_test/commands.def"
#undef COMMAND
};

// A file gets the core profile from OpenGL 3.1, or its GLSL 1.40, unless it says COMPAT.
static Profile select_profile(const Script *script) {
    bool modern = script->gl_version >= 310 || script->glsl_version >= 140;
    return script->es                         ? PROFILE_ES
           : modern && !script->compatibility ? PROFILE_CORE
                                              : PROFILE_COMPATIBILITY;
}

static bool is_requirement_met(TestRun *run, const Requirement *requirement) {
    GLint values[256] = {0}; // a few names give a list
    switch (requirement->kind) {
    case REQUIRE_GL:
        return comparison_holds(requirement->comparison, run->context_info->gl_version,
                                requirement->value);
    case REQUIRE_GLSL:
        return comparison_holds(requirement->comparison, run->context_info->glsl_version,
                                requirement->value);
    case REQUIRE_LIMIT:
        glGetIntegerv((GLenum)requirement->limit, values);
        return glGetError() == GL_NO_ERROR &&
               comparison_holds(requirement->comparison, values[0], requirement->value);
    default:
        return context_info_has_extension(run->context_info, requirement->name) ==
               (requirement->kind == REQUIRE_EXTENSION);
    }
}

// The driver may be newer than the registry, so an extension that it has is never a typo.
static bool check_extension_names(const TestRun *run) {
    const Script *script = run->script;
    for (guint i = 0; i < script->requirements->len; i++) {
        const Requirement *requirement = &g_array_index(script->requirements, Requirement, i);
        if (requirement->intended_name &&
            !(run->context_info &&
              context_info_has_extension(run->context_info, requirement->name))) {
            case_result_fail(run->result, CAUSE_INPUT,
                             "%s:%d: unknown extension '%s'; did you mean '%s'?", script->name,
                             requirement->line, requirement->name, requirement->intended_name);
            return false;
        }
    }
    return true;
}

// A file that the driver could not run anyway is skipped with SKIP_DRIVER.
static bool check_requirements(TestRun *run) {
    const Script *script = run->script;
    if (!run->context_info)
        return test_run_skip(run, script->es ? "OpenGL ES" : "the compatibility profile");
    for (guint i = 0; i < script->requirements->len; i++) {
        const Requirement *requirement = &g_array_index(script->requirements, Requirement, i);
        if (!is_requirement_met(run, requirement))
            return test_run_skip(run, "%.*s", requirement->text.length, requirement->text.start);
    }
    if (!script->unsupported)
        return true;
    run->result->status = STATUS_SKIP;
    run->result->script.skip_reason = SKIP_UNSUPPORTED;
    string_format(&run->result->message, "unsupported %s", script->unsupported);
    return false;
}

static bool run_steps(TestRun *run) {
    const Script *script = run->script;
    if (!programs_build(run) || (run->linked && !draws_load_vertices(run)))
        return false;
    if (run->linked)
        uniforms_create_buffers(run);
    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = run->step = &g_array_index(script->steps, Step, i);
        run->line = step->line;
        run->dirty |= commands[step->command].effect == DIRTY;
        if (!commands[step->command].handler(run, step))
            return false;
    }
    glFinish(); // a crash in work that nothing has waited for still belongs to this file
    run->step = NULL;
    return run->link_error_expected || programs_check_linked(run);
}

static bool save_image(TestRun *run, const ShaderTestRequest *request, GError **error) {
    const char *directory = request->base.output_directory;
    g_autoptr(Image) image = directory && run->step && run->linked ? probes_read_image(run) : NULL;
    return !image || output_save_image(directory, request->name, "actual", image,
                                       &run->result->images.actual, error);
}

static bool run_script(ContextPool *pool, const Script *script, const ShaderTestRequest *request,
                       CaseResult *result, GError **error) {
    Profile profile = select_profile(script);
    TestRun run = {script, context_pool_acquire(pool, profile), result, .line = 1};
    if (!check_extension_names(&run) || !check_requirements(&run))
        return true;
    bool passed = test_run_begin(&run) && run_steps(&run);
    if (passed)
        result->status = STATUS_PASS;
    bool ok = result->status != STATUS_FAIL || save_image(&run, request, error);
    test_run_end(&run);
    if (!passed || run.dirty)
        context_pool_invalidate(pool, profile);
    return ok;
}

static ContextPool *get_context_pool(JobContext *context) {
    if (!g_datalist_get_data(&context->job_data, "shader_test"))
        g_datalist_set_data_full(&context->job_data, "shader_test",
                                 context_pool_new(context->driver),
                                 (GDestroyNotify)context_pool_free);
    return g_datalist_get_data(&context->job_data, "shader_test");
}

static bool run_shader_test(JobContext *context, const void *request_data, void *reply,
                            GError **error) {
    const ShaderTestRequest *request = request_data;
    g_autoptr(GError) input_error = NULL;
    char *text = file_read_text(request->path, SCRIPT_FILE_LIMIT, &input_error);
    g_autoptr(Script) script = text ? script_parse(request->path, text, &input_error) : NULL;
    if (script)
        return run_script(get_context_pool(context), script, request, reply, error);
    case_result_fail(reply, CAUSE_INPUT, "%s", input_error->message);
    return true;
}

const Job job_shader_test = {.type = &job_type_shader_test, .run = run_shader_test};
