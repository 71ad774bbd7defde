// An LD_PRELOAD library that replaces a worker's monotonic clock. The clock advances by a fixed
// cost for each unit of work that reaches the driver, so times repeat exactly on any machine.
//
// A shader's cost comes from its loop counts, the uniforms `vertex_steps`, `steps` and `taps`.
// Those that the driver's compiler has eliminated from the bound program count as 0.
#include <dlfcn.h>
#include <glad/gl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// In nanoseconds.
enum {
    CLOCK_READ_COST = 1,
    DRAW_COST = 50000,
    VERTEX_STEP_COST = 1000,
    PRIMITIVE_COST = 20000,
    FRAGMENT_STEP_COST = 100,
    FETCH_COST = 1000,
    PIXEL_WRITE_COST = 1000,
    UPLOAD_BYTE_COST = 100,
    WORK_GROUP_COST = 10000,
};

static GLADloadfunc driver_loader;
static long long now_ns = 1000000000;

// The name is stringified before glad's macros expand it.
#define DRIVER(name) ((__typeof__(glad_##name))driver_loader(#name))

static GLuint get_current_program(void) {
    GLint program = 0;
    DRIVER(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    return (GLuint)program;
}

static long long get_uniform_value(GLuint program, const char *name) {
    GLint location = DRIVER(glGetUniformLocation)(program, name), value = 0;
    if (location >= 0)
        DRIVER(glGetUniformiv)(program, location, &value);
    return value;
}

static long long get_pixel_cost(GLuint program) {
    GLint output_count = 0;
    GLboolean color_mask[4];
    DRIVER(glGetProgramInterfaceiv)(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &output_count);
    DRIVER(glGetBooleanv)(GL_COLOR_WRITEMASK, color_mask);
    bool has_sampler = DRIVER(glGetUniformLocation)(program, "image") >= 0;
    return get_uniform_value(program, "steps") * FRAGMENT_STEP_COST +
           (has_sampler ? get_uniform_value(program, "taps") * FETCH_COST : 0) +
           (output_count > 0 && color_mask[0] ? PIXEL_WRITE_COST : 0);
}

// Returns 0 in a counted frame, where glassay's own query is active. Those frames are not timed.
static GLuint begin_sample_query(void) {
    GLint active_query = 0;
    GLuint query = 0;
    DRIVER(glGetQueryiv)(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &active_query);
    if (!active_query) {
        DRIVER(glGenQueries)(1, &query);
        DRIVER(glBeginQuery)(GL_SAMPLES_PASSED, query);
    }
    return query;
}

static void charge_draw(GLuint query, long long vertex_count) {
    GLuint program = get_current_program(), sample_count = 0;
    if (query) {
        DRIVER(glEndQuery)(GL_SAMPLES_PASSED);
        DRIVER(glGetQueryObjectuiv)(query, GL_QUERY_RESULT, &sample_count);
        DRIVER(glDeleteQueries)(1, &query);
    }
    now_ns += DRAW_COST + sample_count * get_pixel_cost(program) +
              vertex_count * get_uniform_value(program, "vertex_steps") * VERTEX_STEP_COST;
    if (!DRIVER(glIsEnabled)(GL_RASTERIZER_DISCARD))
        now_ns += vertex_count / 3 * PRIMITIVE_COST;
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    GLuint query = begin_sample_query();
    DRIVER(glDrawArrays)(mode, first, count);
    charge_draw(query, count);
}

static void upload_buffer(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    DRIVER(glBufferSubData)(target, offset, size, data);
    now_ns += size * UPLOAD_BYTE_COST;
}

static void dispatch_compute(GLuint x, GLuint y, GLuint z) {
    DRIVER(glDispatchCompute)(x, y, z);
    now_ns += (long long)x * y * z * WORK_GROUP_COST;
}

static GLADapiproc find_function(const char *name) {
    return strcmp(name, "glDrawArrays") == 0        ? (GLADapiproc)draw_arrays
           : strcmp(name, "glBufferSubData") == 0   ? (GLADapiproc)upload_buffer
           : strcmp(name, "glDispatchCompute") == 0 ? (GLADapiproc)dispatch_compute
                                                    : driver_loader(name);
}

static bool is_in_executable(const void *address) {
    Dl_info executable, caller;
    return dladdr((void *)getauxval(AT_PHDR), &executable) && dladdr(address, &caller) &&
           caller.dli_fbase == executable.dli_fbase;
}

// Must be compiled with optimisation: RTLD_NEXT refers to the caller only after a tail call.
void *dlsym(void *restrict handle, const char *restrict name) {
    static void *(*real_dlsym)(void *, const char *);
    if (!real_dlsym)
        *(void **)&real_dlsym = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    if (handle == RTLD_NEXT || !strstr(name, "GetProcAddress") ||
        !is_in_executable(__builtin_return_address(0)))
        return real_dlsym(handle, name);
    void *function = real_dlsym(handle, name);
    if (!function)
        return NULL;
    *(void **)&driver_loader = function;
    return __extension__(void *) find_function;
}

// The parent, which loads no driver, and the driver itself keep the real clock.
int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    if (clock_id != CLOCK_MONOTONIC || !driver_loader ||
        !is_in_executable(__builtin_return_address(0)))
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    now_ns += CLOCK_READ_COST;
    *tp = (struct timespec){now_ns / 1000000000, now_ns % 1000000000};
    return 0;
}
