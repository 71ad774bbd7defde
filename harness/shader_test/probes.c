// The commands that check pixels.
#include <math.h>
#include <string.h>

#include "shader_test/test_run.h"

#define DEPTH_TOLERANCE 0.01f

typedef struct {
    int x, y, width, height;
    int channel_count;
    double expected[4];
    bool warn_only;
} Probe;

static char *format_values(const double *values, int count) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%.*g", i ? " " : "", fabs(values[i]) < 1 ? 6 : 10,
                               values[i]);
    return g_string_free(text, false);
}

// `pixel` counts along the probe's rows.
static bool report_mismatch(TestRun *run, const Probe *probe, size_t pixel,
                            const double *observed) {
    int position[] = {probe->x + (int)(pixel % (size_t)probe->width),
                      probe->y + (int)(pixel / (size_t)probe->width)};
    g_autofree char *expected_text = format_values(probe->expected, probe->channel_count);
    g_autofree char *observed_text = format_values(observed, probe->channel_count);
    g_autofree char *text = g_strdup_printf("at (%d, %d): expected %s, observed %s", position[0],
                                            position[1], expected_text, observed_text);
    if (probe->warn_only) {
        test_run_warn(run, "%s", text);
        return true;
    }
    ScriptResult *details = &run->result->script;
    for (int i = 0; i < 2; i++)
        *LIST_APPEND(&details->pixel) = position[i];
    for (int i = 0; i < probe->channel_count; i++) {
        *LIST_APPEND(&details->expected) = probe->expected[i];
        *LIST_APPEND(&details->observed) = observed[i];
    }
    return test_run_fail(run, "%s", text);
}

static size_t count_pixels(const Probe *probe) {
    return (size_t)probe->width * (size_t)probe->height;
}

// NULL, with the test failed, unless every pixel was really read. The caller frees them.
static void *read_pixels(TestRun *run, const Probe *probe, GLenum format, GLenum type) {
    if (probe->x < 0 || probe->y < 0 || probe->width < 1 || probe->height < 1 ||
        probe->width > run->read_size.width - probe->x ||
        probe->height > run->read_size.height - probe->y) {
        test_run_fail(run, "the probe is empty, or leaves the %dx%d framebuffer",
                      run->read_size.width, run->read_size.height);
        return NULL;
    }
    test_run_drain_errors(run);
    g_autofree void *pixels = g_malloc_n(count_pixels(probe), type == GL_UNSIGNED_BYTE ? 4 : 16);
    glReadPixels(probe->x, probe->y, probe->width, probe->height, format, type, pixels);
    return test_run_check_gl_error(run) ? g_steal_pointer(&pixels) : NULL;
}

static GLint get_attachment_parameter(GLenum name) {
    GLint attachment = 0, value = 0;
    glGetIntegerv(GL_READ_BUFFER, &attachment);
    glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, (GLenum)attachment, name, &value);
    return value;
}

static bool is_8_bit_attachment(void) {
    GLint max_bits = 0;
    for (GLenum i = 0; i < 4; i++) {
        GLint bits = get_attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i);
        max_bits = MAX(max_bits, bits);
    }
    return max_bits > 0 && max_bits <= 8;
}

// A rectangle of 8-bit pixels is compared in levels: the expected value rounded down, plus or minus
// the tolerance rounded up. A single pixel is compared as a float.
static bool is_within_tolerance(const TestRun *run, const Probe *probe, int channel, int level,
                                bool in_levels) {
    float expected = (float)probe->expected[channel], tolerance = run->tolerance[channel];
    return in_levels ? fabsf(level - floorf(expected * 255)) <= ceilf(tolerance * 255)
                     : fabsf(level / 255.0f - expected) <= tolerance;
}

static bool check_bytes(TestRun *run, const Probe *probe, bool in_levels) {
    g_autofree guint8 *pixels = read_pixels(run, probe, GL_RGBA, GL_UNSIGNED_BYTE);
    if (!pixels)
        return false;
    // Most probes read a single colour, which is then compared only once.
    size_t count =
        memcmp(pixels, pixels + 4, 4 * (count_pixels(probe) - 1)) == 0 ? 1 : count_pixels(probe);
    for (size_t i = 0; i < count; i++) {
        const guint8 *p = pixels + 4 * i;
        for (int k = 0; k < probe->channel_count; k++)
            if (!is_within_tolerance(run, probe, k, p[k], in_levels))
                return report_mismatch(
                    run, probe, i,
                    (double[]){p[0] / 255.0, p[1] / 255.0, p[2] / 255.0, p[3] / 255.0});
    }
    return true;
}

// A NaN is within no tolerance.
static bool check_floats(TestRun *run, const Probe *probe) {
    g_autofree float *pixels = read_pixels(run, probe, GL_RGBA, GL_FLOAT);
    for (size_t i = 0; pixels && i < count_pixels(probe); i++) {
        const float *p = pixels + 4 * i;
        for (int k = 0; k < probe->channel_count; k++)
            if (!(fabsf(p[k] - (float)probe->expected[k]) <= run->tolerance[k]) &&
                p[k] != probe->expected[k])
                return report_mismatch(run, probe, i, (double[]){p[0], p[1], p[2], p[3]});
    }
    return pixels != NULL;
}

static bool check_integers(TestRun *run, const Probe *probe) {
    g_autofree GLint *pixels = read_pixels(run, probe, GL_RGBA_INTEGER, GL_INT);
    for (size_t i = 0; pixels && i < count_pixels(probe); i++) {
        const GLint *p = pixels + 4 * i;
        for (int k = 0; k < probe->channel_count; k++)
            if (p[k] != probe->expected[k])
                return report_mismatch(run, probe, i, (double[]){p[0], p[1], p[2], p[3]});
    }
    return pixels != NULL;
}

static bool check_probe(TestRun *run, const Step *step, Probe probe, const float *color,
                        bool rectangle) {
    bool integer = step->variant & PROBE_INTEGER;
    probe.channel_count = step->variant & PROBE_RGB ? 3 : 4;
    probe.warn_only = step->variant & PROBE_WARN;
    for (int k = 0; k < probe.channel_count; k++)
        probe.expected[k] = integer ? (double)step->ints[k] : (double)color[k];
    return integer                 ? check_integers(run, &probe)
           : is_8_bit_attachment() ? check_bytes(run, &probe, rectangle)
                                   : check_floats(run, &probe);
}

// Rounds toward zero. A value beyond SCRIPT_MAX_SIDE becomes -1, which is also out of bounds.
static int to_pixels(const Step *step, int index, int side) {
    float value = step->values.f[index] * (step->variant & PROBE_RELATIVE ? side : 1);
    return fabsf(value) <= SCRIPT_MAX_SIDE ? (int)value : -1;
}

static Probe make_pixel_probe(const TestRun *run, const Step *step) {
    return (Probe){to_pixels(step, 0, run->read_size.width),
                   to_pixels(step, 1, run->read_size.height), .width = 1, .height = 1};
}

bool do_probe_all(TestRun *run, const Step *step) {
    Probe probe = {.width = run->read_size.width, .height = run->read_size.height};
    return check_probe(run, step, probe, step->values.f, true);
}

bool do_probe_rect(TestRun *run, const Step *step) {
    Probe probe = make_pixel_probe(run, step);
    probe.width = to_pixels(step, 2, run->read_size.width);
    probe.height = to_pixels(step, 3, run->read_size.height);
    return check_probe(run, step, probe, step->values.f + 4, true);
}

bool do_probe_pixel(TestRun *run, const Step *step) {
    Probe probe = make_pixel_probe(run, step);
    if (step->variant & PROBE_RELATIVE) { // 1.0 is the last pixel
        probe.x = MIN(probe.x, run->read_size.width - 1);
        probe.y = MIN(probe.y, run->read_size.height - 1);
    }
    return check_probe(run, step, probe, step->values.f + 2, false);
}

bool do_probe_depth(TestRun *run, const Step *step) {
    Probe probe = make_pixel_probe(run, step);
    probe.channel_count = 1;
    probe.expected[0] = step->values.f[2];
    g_autofree float *depth = read_pixels(run, &probe, GL_DEPTH_COMPONENT, GL_FLOAT);
    return depth && (fabsf(*depth - step->values.f[2]) < DEPTH_TOLERANCE ||
                     report_mismatch(run, &probe, 0, (double[]){*depth}));
}

bool do_tolerance(TestRun *run, const Step *step) {
    memcpy(run->tolerance, step->values.f, sizeof run->tolerance);
    return true;
}

Image *probes_read_image(TestRun *run) {
    g_autoptr(Image) image = image_new(run->read_size.width, run->read_size.height, 8);
    test_run_drain_errors(run);
    glReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->data);
    if (glGetError() != GL_NO_ERROR)
        return NULL;
    image_flip(image);
    return g_steal_pointer(&image);
}
