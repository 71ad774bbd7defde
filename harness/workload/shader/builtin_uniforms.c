// The uniforms that glassay sets in every pass, unless a parameter has the same name.
#include "workload/shader/scene.h"

typedef enum { FRAME_INPUT_TIME, FRAME_INPUT_NUMBER, FRAME_INPUT_DATE } FrameInput;

typedef struct {
    const Resource *uniform;
    FrameInput input;
} FrameUniform;

void builtin_uniforms_update(Pass *pass, const GaFrame *frame) {
    const double values[][4] = {[FRAME_INPUT_TIME] = {frame->time},
                                [FRAME_INPUT_NUMBER] = {frame->number},
                                [FRAME_INPUT_DATE] = {2000, 0, 1, frame->time}};
    for (guint i = 0; i < pass->frame_uniforms->len; i++) {
        const FrameUniform *entry = &g_array_index(pass->frame_uniforms, FrameUniform, i);
        uniforms_set_element(pass, entry->uniform, 0, values[entry->input], 4);
    }
}

void builtin_uniforms_init(Ga *ga, Pass *pass) {
    static const struct {
        const char *name;
        FrameInput input;
    } inputs[] = {{"iTime", FRAME_INPUT_TIME},
                  {"u_time", FRAME_INPUT_TIME},
                  {"iFrame", FRAME_INPUT_NUMBER},
                  {"iDate", FRAME_INPUT_DATE}};
    pass->frame_uniforms = session_create_array(ga->session, sizeof(FrameUniform));
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        FrameUniform entry = {g_hash_table_lookup(pass->active_uniforms, inputs[i].name),
                              inputs[i].input};
        if (entry.uniform && entry.uniform->type.name && !pass_has_param(pass, inputs[i].name))
            g_array_append_val(pass->frame_uniforms, entry);
    }
    builtin_uniforms_update(pass, ga_frame(ga));
    const double size[] = {pass->targets[0]->width, pass->targets[0]->height, 1};
    uniforms_set_default(pass, "iResolution", size, 3);
    uniforms_set_default(pass, "u_resolution", size, 3);
    uniforms_set_default(pass, "iTimeDelta", (double[]){1.0 / FRAMES_PER_SECOND}, 1);
    uniforms_set_default(pass, "iFrameRate", (double[]){FRAMES_PER_SECOND}, 1);
    uniforms_set_default(pass, "iSampleRate", (double[]){44100}, 1);
    uniforms_set_default(pass, "iSeed", (double[]){ga_frame(ga)->seed}, 1);
}
