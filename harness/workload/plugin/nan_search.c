// Finds the NaNs that the final readback cannot: those that a normalised attachment converted to
// 0, and those that a later pass or frame overwrote.
//
// The case is drawn again, and its draw calls are grouped into batches: consecutive calls into one
// target. Each batch is repeated into a FloatCopy, and scanned when it ends.
#include "instrument/observer.h"
#include "workload/plugin/float_copy.h"
#include "workload/plugin/readback.h"
#include "workload/plugin/texture.h"

static struct {
    Ga *ga;
    int batch_count, first_batch; // batches before first_batch are not repeated or scanned
    bool in_batch;
    FloatCopy copy;
    const char *pass_name;
    int frame_number;
    GLuint condition_query; // of glBeginConditionalRender(), or 0
    GLenum condition_mode;
    const char *message; // set by the first NaN
} search;

// Conditional rendering would discard the clears and blits of the search.
static void set_condition_enabled(bool enabled) {
    if (search.condition_query && enabled)
        gl->BeginConditionalRender(search.condition_query, search.condition_mode);
    else if (search.condition_query)
        gl->EndConditionalRender();
}

static void scan_attachment(const GaTarget *target, int attachment, int channel_count) {
    int x = 0, y = 0;
    if (search.message || !readback_find_nan(target, attachment, channel_count, &x, &y))
        return;
    Ga *ga = search.ga;
    search.message = ga_format(
        ga, "NaN at (%d, %d) in attachment %d of pass '%s', %s", x, y, attachment, search.pass_name,
        search.frame_number < 0 ? "during setup" : ga_format(ga, "frame %d", search.frame_number));
}

static void end_batch(void) {
    const GaTarget *source = search.copy.source;
    search.in_batch = false;
    if (!source)
        return;
    set_condition_enabled(false);
    for (int i = 0; i < GA_MAX_ATTACHMENTS; i++)
        if (search.copy.channel_counts[i])
            scan_attachment(&search.copy.target, i, search.copy.channel_counts[i]);
        else if (i < source->color_count &&
                 texture_get_texel_kind(source->color[i]->format) == TEXELS_FLOAT)
            scan_attachment(source, i, 4);
    float_copy_clear(&search.copy);
    set_condition_enabled(true);
}

static bool is_setup_complete(const Ga *ga) {
    return g_ptr_array_find(ga->session->instances, ga, NULL);
}

static void begin_batch(void) {
    const Ga *ga = search.ga;
    search.in_batch = true;
    if (search.batch_count++ < search.first_batch)
        return;
    search.pass_name = ga_format(search.ga, "%s", ga->pass.name);
    search.frame_number = is_setup_complete(ga) ? ga->current_frame.number : -1;
    GLint framebuffer = 0;
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    set_condition_enabled(false);
    for (guint i = 0; i < ga->targets->len; i++) {
        const GaTarget *target = ga->targets->pdata[i];
        if (target->framebuffer == (GLuint)framebuffer)
            float_copy_init(&search.copy, target);
    }
    set_condition_enabled(true);
}

// Returns whether the current draw call is to be repeated into the copy.
static bool prepare_draw(void) {
    if (search.message || gl->IsEnabled(GL_RASTERIZER_DISCARD))
        return false;
    if (!search.in_batch)
        begin_batch();
    return search.copy.target.framebuffer != 0;
}

static CallAction observe_call(void *data, GlCall *call) {
    (void)data;
    if (call->operation == OPERATION_CONDITIONAL_RENDER) {
        search.condition_query = call->condition.query;
        search.condition_mode = call->condition.mode;
    } else if (call->operation != OPERATION_DRAW) {
        end_batch(); // the copy no longer matches the bound framebuffer
    } else if (prepare_draw()) {
        float_copy_begin_draw(&search.copy);
        call_invoke_driver(*call);
        float_copy_end_draw(&search.copy);
    }
    return CALL_FORWARD;
}

static const Observer observer = {OPERATION_BIT(DRAW) | OPERATION_BIT(CONDITIONAL_RENDER) |
                                      OPERATION_BIT(CLEAR) | OPERATION_BIT(BIND_FRAMEBUFFER) |
                                      OPERATION_BIT(FRAMEBUFFER_STATE),
                                  .before = observe_call};

static void redraw_case(void *data) {
    Ga *ga = search.ga = data;
    if (ga->setup_has_passes) {
        search.ga = instance_new(ga->session, case_settings_copy(ga->settings));
        instance_run_setup(search.ga);
    }
    instance_draw_case(search.ga);
}

static void raise_nan(void *ga) {
    ga_fail(ga, "%s", search.message);
}

// A repeated draw call also repeats its side effects, on queries and storage buffers, which can
// cause a NaN or an error later. So a batch counts only in a redraw that repeats no earlier one.
bool session_check_intermediate_nans(Ga *ga) {
    if (ga->is_free_of_nans)
        return true;
    for (int first_batch = 0;;) {
        search = (__typeof__(search)){.first_batch = first_batch};
        instrument_attach_observer(&observer);
        bool completed = session_try_call(ga->session, redraw_case, ga);
        end_batch();
        instrument_detach_observer(&observer);
        if (search.message && search.batch_count - 1 == first_batch)
            return session_try_call(ga->session, raise_nan, ga);
        if (!search.message && completed)
            return true;
        if (search.batch_count <= first_batch)
            return false; // the redraw failed although no draw call was repeated
        first_batch = search.message ? search.batch_count - 1 : search.batch_count;
    }
}
