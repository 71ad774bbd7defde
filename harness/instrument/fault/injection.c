// The observers that inject one fault, and that survey all of them.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/fault/injectors.h"
#include "instrument/memory.h"
#include "instrument/program_sources.h"
#include "instrument/work.h"

struct FaultInjection {
    ObserverFactory factory;
    const Fault *fault;
};

struct FaultSurvey {
    ObserverFactory factory;
    atomic_bool is_applicable[FAULT_COUNT];
};

// One context's observer, of either an injection or a survey.
typedef struct {
    Observer observer;
    FaultContext context;
    const Fault *fault;
    FaultSurvey *survey;
} FaultObserver;

// Floats are compared as bits, so that a NaN equals itself.
bool fault_override_state(FaultContext *context, const StateValue *original,
                          const StateValue *altered) {
    if (memcmp(original->int_values, altered->int_values, sizeof altered->int_values) == 0 &&
        memcmp((const char *)original->float_values, (const char *)altered->float_values,
               sizeof altered->float_values) == 0)
        return false;
    context->undo_log = memory_grow_array(context->undo_log, context->undo_count, sizeof *original);
    context->undo_log[context->undo_count++] = *original;
    altered->apply(altered);
    return true;
}

GLint fault_substitute_value(const Fault *fault, GLint value) {
    for (size_t i = 0; i < ARRAY_LENGTH(fault->substitutions); i++) {
        GLint from = fault->substitutions[i].from, to = fault->substitutions[i].to;
        if (from != to && (from == value || from == SUBSTITUTE_ANY))
            return to;
    }
    return value;
}

static void restore_state(FaultContext *context) {
    while (context->undo_count > 0) {
        const StateValue *original = &context->undo_log[--context->undo_count];
        original->apply(original);
    }
}

static bool alter_call(const Fault *fault, GlCall *call, FaultContext *context) {
    return fault->inject && (!fault->precondition || gl_get_integer(fault->precondition)) &&
           fault->inject(fault, call, context);
}

static bool applies_to_stage(const Fault *fault, GLenum stage) {
    return fault->rule.pattern && (!fault->stage || fault->stage == stage);
}

// Updates the context, and returns the source that the call compiles, with NULL text for none.
static ShaderSource track_call(FaultContext *context, const GlCall *call) {
    if (PROGRAM_CHANGE_OPERATIONS >> call->operation & 1)
        active_programs_clear(&context->programs);
    if (FEEDBACK_OPERATIONS >> call->operation & 1)
        context->is_capturing = call->operation == OPERATION_BEGIN_FEEDBACK;
    if (call->operation == OPERATION_COMPILE && gl->IsShader(call->shader.name))
        return shader_read_source(call->shader.name);
    if (call->operation == OPERATION_LINK)
        return link_copy_source(&call->link);
    return (ShaderSource){0};
}

static void set_shader_source(GLuint shader, const char *text) {
    gl->ShaderSource(shader, 1, &text, NULL);
}

// Leaves the shader object with its original text, which is what a query must return.
static bool compile_substitute(GlCall *call, ShaderSource original, const char *text) {
    GLint succeeded = false;
    if (call->operation == OPERATION_COMPILE) {
        set_shader_source(call->shader.name, text);
        call_invoke_driver(*call);
        gl->GetShaderiv(call->shader.name, GL_COMPILE_STATUS, &succeeded);
        set_shader_source(call->shader.name, original.text);
        return succeeded;
    }
    GLuint program = gl->CreateShaderProgramv(original.stage, 1, &text);
    gl->GetProgramiv(program, GL_LINK_STATUS, &succeeded);
    if (succeeded)
        call->result.integer = program;
    else
        gl->DeleteProgram(program);
    return succeeded;
}

// A rewritten shader that does not compile is discarded, since the error would reveal the fault.
static CallAction inject_into_call(void *data, GlCall *call) {
    FaultObserver *observer = data;
    const Fault *fault = observer->fault;
    ShaderSource source = track_call(&observer->context, call);
    bool is_compiled = false;
    if (source.text && applies_to_stage(fault, source.stage)) {
        GlslShader *shader = shader_preprocess(source.text);
        char *text = glsl_rewrite_shader(shader, &fault->rule);
        is_compiled = text && compile_substitute(call, source, text);
        free(text);
        glsl_shader_free(shader);
    }
    free(source.text);
    alter_call(fault, call, &observer->context);
    return is_compiled ? CALL_DROP : CALL_FORWARD;
}

static void restore_after_call(void *data, GlCall *call) {
    (void)call;
    restore_state(&((FaultObserver *)data)->context);
}

static CallAction survey_call(void *data, GlCall *call) {
    FaultObserver *observer = data;
    ShaderSource source = track_call(&observer->context, call);
    GlslShader *shader = source.text ? shader_preprocess(source.text) : NULL;
    for (int i = 0; i < FAULT_COUNT; i++) {
        const Fault *fault = fault_get_by_index(i);
        if (observer->survey->is_applicable[i])
            continue;
        GlCall copy = *call;
        if (shader ? applies_to_stage(fault, source.stage) &&
                         glsl_find_pattern(shader->tokens, fault->rule.pattern, NULL)
                   : alter_call(fault, &copy, &observer->context))
            observer->survey->is_applicable[i] = true;
        restore_state(&observer->context);
    }
    glsl_shader_free(shader);
    free(source.text);
    return CALL_FORWARD;
}

static Observer *create_observer(const Fault *fault, FaultSurvey *survey) {
    FaultObserver *observer = memory_allocate(1, sizeof *observer);
    OperationSet operations = OPERATION_BIT(DRAW) | OPERATION_BIT(DISPATCH) | OPERATION_BIT(BLIT) |
                              OPERATION_BIT(UPLOAD) | OPERATION_BIT(COMPILE) |
                              PROGRAM_CHANGE_OPERATIONS | FEEDBACK_OPERATIONS;
    *observer = (FaultObserver){{operations, survey ? survey_call : inject_into_call,
                                 survey ? NULL : restore_after_call, .data = observer,
                                 .isolates_errors = true},
                                .fault = fault,
                                .survey = survey};
    return &observer->observer;
}

static Observer *create_injection_observer(void *injection) {
    return create_observer(((FaultInjection *)injection)->fault, NULL);
}

static Observer *create_survey_observer(void *survey) {
    return create_observer(NULL, survey);
}

static void destroy_observer(Observer *base) {
    FaultObserver *observer = base->data;
    active_programs_clear(&observer->context.programs);
    free(observer->context.undo_log);
    free(observer);
}

FaultInjection *fault_inject(const Fault *fault) {
    FaultInjection *injection = memory_allocate(1, sizeof *injection);
    *injection = (FaultInjection){{create_injection_observer, destroy_observer, injection}, fault};
    instrument_add_factory(&injection->factory);
    return injection;
}

void fault_remove(FaultInjection *injection) {
    if (injection)
        instrument_remove_factory(&injection->factory);
    free(injection);
}

FaultSurvey *fault_survey_begin(void) {
    FaultSurvey *survey = memory_allocate(1, sizeof *survey);
    survey->factory = (ObserverFactory){create_survey_observer, destroy_observer, survey};
    instrument_add_factory(&survey->factory);
    return survey;
}

bool fault_survey_is_applicable(const FaultSurvey *survey, int index) {
    return survey->is_applicable[index];
}

FaultList fault_survey_end(FaultSurvey *survey) {
    instrument_remove_factory(&survey->factory);
    FaultList list = {0};
    for (int i = 0; i < FAULT_COUNT; i++)
        if (survey->is_applicable[i])
            list.items[list.count++] = fault_get_by_index(i);
    free(survey);
    return list;
}
