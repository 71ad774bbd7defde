// The commands that are little more than one GL call.
#include "shader_test/test_run.h"

// Defines a handler that makes one call, with the step's integers in `n` and its floats in `f`.
#define ONE_CALL(handler, function, ...)                                                           \
    bool do_##handler(TestRun *run, const Step *step) {                                            \
        const int *n G_GNUC_UNUSED = step->ints;                                                   \
        const float *f G_GNUC_UNUSED = step->values.f;                                             \
        if (!glad_##function)                                                                      \
            return test_run_skip(run, #function);                                                  \
        function(__VA_ARGS__);                                                                     \
        return true;                                                                               \
    }

ONE_CALL(enable, glEnable, n[0])
ONE_CALL(disable, glDisable, n[0])
ONE_CALL(hint, glHint, n[0], n[1])
ONE_CALL(polygon_mode, glPolygonMode, n[0], n[1])
ONE_CALL(provoking, glProvokingVertex, step->variant)
ONE_CALL(viewport, glViewportIndexedfv, n[0], f)
ONE_CALL(patch_vertices, glPatchParameteri, GL_PATCH_VERTICES, n[0])
ONE_CALL(patch_levels, glPatchParameterfv, step->variant, f)
ONE_CALL(memory_barrier, glMemoryBarrier, n[0])
ONE_CALL(fetch_barrier, glFramebufferFetchBarrierEXT, )

ONE_CALL(clip_plane, glClipPlane, GL_CLIP_PLANE0 + n[0], step->values.d)
ONE_CALL(color, glColor4fv, f)
ONE_CALL(texcoord, glMultiTexCoord4fv, GL_TEXTURE0 + n[0], f)
ONE_CALL(light, glLightfv, GL_LIGHT0 + n[0], n[1], f)
ONE_CALL(shade_model, glShadeModel, n[0])
ONE_CALL(env_parameter, glProgramEnvParameter4fvARB, step->variant, n[0], f)
ONE_CALL(local_parameter, glProgramLocalParameter4fvARB, step->variant, n[0], f)

ONE_CALL(new_list, glNewList, run->list = glGenLists(1), n[0])
ONE_CALL(end_list, glEndList, )
ONE_CALL(call_list, glCallList, run->list)
ONE_CALL(delete_list, glDeleteLists, run->list, 1)

static bool set_projection(PFNGLORTHOPROC multiply, const float planes[6]) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    multiply(planes[0], planes[1], planes[2], planes[3], planes[4], planes[5]);
    glMatrixMode(GL_MODELVIEW);
    return true;
}

bool do_ortho_window(TestRun *run, const Step *step G_GNUC_UNUSED) {
    return set_projection(glOrtho,
                          (float[]){0, run->draw_size.width, 0, run->draw_size.height, -1, 1});
}

bool do_ortho(TestRun *run G_GNUC_UNUSED, const Step *step) {
    const float *f = step->values.f;
    return set_projection(glOrtho, (float[]){f[0], f[1], f[2], f[3], -1, 1});
}

bool do_frustum(TestRun *run G_GNUC_UNUSED, const Step *step) {
    return set_projection(glFrustum, step->values.f);
}
