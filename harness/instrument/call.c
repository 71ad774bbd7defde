#include "instrument/call.h"

#include "instrument/commands.h"

const GlCall zeroed_call;

const char *call_get_name(const GlCall *call) {
    return command_names[call->command];
}

void call_invoke_driver(GlCall call) {
    invoke_driver(&call);
}

void call_answer_query(GlCall *call, const GLint *values, int value_count) {
    void *output = call->get_state.values;
    for (int i = 0; i < value_count; i++)
        switch (call->get_state.value_type) {
        case GL_NONE:
            call->result.integer = values[i] != 0;
            break;
        case GL_BOOL:
            ((GLboolean *)output)[i] = values[i] != 0;
            break;
        case GL_INT64_ARB:
            ((GLint64 *)output)[i] = values[i];
            break;
        case GL_FLOAT:
            ((GLfloat *)output)[i] = (GLfloat)values[i];
            break;
        case GL_DOUBLE:
            ((GLdouble *)output)[i] = values[i];
            break;
        default:
            ((GLint *)output)[i] = values[i];
        }
}
