// Keeps the library's GL errors apart from the workload's.
#include <assert.h>

#include "instrument/context_state.h"

// A driver may hold one flag for each kind of error, and a lost context repeats its error.
enum { MAX_ERROR_FLAGS = 8 };

static GLenum take_driver_error(void) {
    GLenum error = gl->GetError();
    for (int i = 0; error && i < MAX_ERROR_FLAGS && gl->GetError(); i++)
        continue;
    return error;
}

// As in GL, the first error stays recorded until it is read, and later ones are lost.
static void save_error(InstrumentContext *context, GLenum error) {
    GLenum *saved_error = &context->saved_errors[context->error_scope_depth];
    if (!*saved_error)
        *saved_error = error;
    if (context->error_scope_depth == 0 && !context->unpolled_error)
        context->unpolled_error = error;
}

static GLenum take_error(GLenum *saved_error) {
    GLenum error = *saved_error;
    *saved_error = GL_NO_ERROR;
    return error;
}

void instrument_begin_error_scope(void) {
    InstrumentContext *context = current_context;
    assert(context->error_scope_depth < MAX_ERROR_SCOPE_DEPTH - 1);
    save_error(context, take_driver_error());
    if (context->error_scope_depth++ > 0)
        return;
    context->debug_output_suspended = !context->compiling_list &&
                                      gl_get_capabilities()->debug_output &&
                                      gl->IsEnabled(GL_DEBUG_OUTPUT);
    if (context->debug_output_suspended)
        gl->Disable(GL_DEBUG_OUTPUT);
}

GLenum instrument_end_error_scope(void) {
    InstrumentContext *context = current_context;
    save_error(context, take_driver_error());
    GLenum error = take_error(&context->saved_errors[context->error_scope_depth--]);
    if (context->error_scope_depth == 0 && context->debug_output_suspended)
        gl->Enable(GL_DEBUG_OUTPUT);
    return error;
}

GLenum instrument_poll_error(void) {
    save_error(current_context, take_driver_error());
    return take_error(&current_context->unpolled_error);
}

void error_scope_deliver_error(InstrumentContext *context, GlCall *call) {
    save_error(context, (GLenum)call->result.integer);
    call->result.integer = take_error(&context->saved_errors[context->error_scope_depth]);
}
