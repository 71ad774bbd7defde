// Storage buffers and atomic counters.
#include <string.h>

#include "shader_test/test_run.h"

enum { MAX_BUFFER_BYTES = 1 << 30 };

static bool create_buffer(TestRun *run, Buffer *buffers, GLenum target, int binding, gint64 size) {
    if (size > MAX_BUFFER_BYTES)
        return test_run_fail(run, "a buffer may hold at most 1 GiB");
    g_autofree void *zeros = g_malloc0((size_t)size);
    buffers[binding] = (Buffer){test_run_create_object(run, OBJECT_BUFFER), (int)size};
    test_run_drain_errors(run);
    glBindBufferBase(target, (GLuint)binding, buffers[binding].name);
    glBufferData(target, size, zeros, GL_DYNAMIC_DRAW);
    return test_run_check_gl_error(run);
}

static bool bind_range(TestRun *run, const Buffer *buffer, gint64 offset, int size) {
    if (offset + size > buffer->size)
        return test_run_fail(run, "the buffer at that binding holds %d bytes", buffer->size);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
    return true;
}

static bool write_buffer(TestRun *run, const Buffer *buffer, gint64 offset, int size,
                         const void *value) {
    if (!bind_range(run, buffer, offset, size))
        return false;
    glBufferSubData(GL_COPY_READ_BUFFER, offset, size, value);
    return true;
}

static bool read_buffer(TestRun *run, const Buffer *buffer, gint64 offset, int size, void *value) {
    if (!bind_range(run, buffer, offset, size))
        return false;
    if (glMemoryBarrier)
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const void *mapped = glMapBufferRange(GL_COPY_READ_BUFFER, offset, size, GL_MAP_READ_BIT);
    if (!mapped)
        return test_run_fail(run, "the buffer cannot be read");
    memcpy(value, mapped, (size_t)size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    return true;
}

bool do_storage_buffer(TestRun *run, const Step *step) {
    return create_buffer(run, run->storage, GL_SHADER_STORAGE_BUFFER, step->ints[0], step->ints[1]);
}

bool do_storage_write(TestRun *run, const Step *step) {
    return write_buffer(run, &run->storage[step->ints[0]], step->ints[1], step->shape.scalar.size,
                        &step->values);
}

static long double to_number(Scalar scalar, const Values *value) {
    bool is_64_bit = scalar.size == 8;
    switch (scalar.kind) {
    case SCALAR_SIGNED:
        return is_64_bit ? value->l[0] : value->i[0];
    case SCALAR_UNSIGNED:
        return is_64_bit ? value->ul[0] : value->u[0];
    default:
        return is_64_bit ? value->d[0] : value->f[0];
    }
}

bool do_probe_storage(TestRun *run, const Step *step) {
    Scalar scalar = step->shape.scalar;
    Values observed = {0};
    return read_buffer(run, &run->storage[step->ints[0]], step->ints[1], scalar.size, &observed) &&
           test_run_compare(run, to_number(scalar, &observed), (Comparison)step->ints[2],
                            to_number(scalar, &step->values));
}

bool do_counter_buffer(TestRun *run, const Step *step) {
    bool has_binding = step->variant & COUNTER_BINDING;
    return create_buffer(run, run->counters, GL_ATOMIC_COUNTER_BUFFER,
                         has_binding ? step->ints[0] : 0, (gint64)step->ints[has_binding] * 4);
}

bool do_counter_write(TestRun *run, const Step *step) {
    return write_buffer(run, &run->counters[step->ints[0]], (gint64)step->ints[1] * 4, 4,
                        &step->ints[2]);
}

// With a binding the counter is given by its offset in bytes, and without one by its index.
bool do_probe_counter(TestRun *run, const Step *step) {
    bool has_binding = step->variant & COUNTER_BINDING;
    const int *rest = step->ints + has_binding;
    GLuint observed = 0;
    return read_buffer(run, &run->counters[has_binding ? step->ints[0] : 0],
                       (gint64)rest[0] * (has_binding ? 1 : 4), sizeof observed, &observed) &&
           test_run_compare(run, observed, (Comparison)rest[1], (GLuint)rest[2]);
}
