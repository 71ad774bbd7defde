#include "shader_test/context_pool.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

// A context keeps some of what its compiler allocates, however much is deleted in it.
enum { TESTS_PER_CONTEXT = 200 };

typedef struct {
    void *context;
    int remaining_test_count;
    ContextInfo context_info;
} Slot;

struct ContextPool {
    Driver *driver;
    guint test_count;
    Slot slots[PROFILE_ES + 1];
};

ContextPool *context_pool_new(Driver *driver) {
    ContextPool *pool = g_new0(ContextPool, 1);
    pool->driver = driver;
    return pool;
}

void context_pool_free(ContextPool *pool) {
    for (size_t i = 0; i < G_N_ELEMENTS(pool->slots); i++)
        if (pool->slots[i].context) {
            driver_context_free(pool->driver, pool->slots[i].context);
            g_hash_table_unref(pool->slots[i].context_info.extensions);
        }
    g_free(pool);
}

// The first number in a string such as "OpenGL ES GLSL ES 3.20".
static int query_version(GLenum name) {
    const char *text = (const char *)glGetString(name);
    return text ? (int)lround(100 * g_ascii_strtod(text + strcspn(text, "123456789"), NULL)) : 0;
}

static ContextInfo query_context_info(Profile profile) {
    ContextInfo context_info = {profile, query_version(GL_VERSION),
                                query_version(GL_SHADING_LANGUAGE_VERSION),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++)
        g_hash_table_add(context_info.extensions,
                         g_strdup((const char *)glGetStringi(GL_EXTENSIONS, i)));
    return context_info;
}

const ContextInfo *context_pool_acquire(ContextPool *pool, Profile profile) {
    Slot *slot = &pool->slots[profile];
    if (slot->remaining_test_count == 0) {
        void *new_context = driver_context_new(pool->driver, profile);
        if (!new_context && slot->context)
            g_error("the driver failed to create another context");
        if (!new_context)
            return NULL;
        if (slot->context) {
            driver_context_free(pool->driver, slot->context);
        } else {
            slot->context_info = query_context_info(profile);
            if (profile == PROFILE_COMPATIBILITY)
                driver_load_functions(pool->driver);
        }
        slot->context = new_context;
        slot->remaining_test_count = TESTS_PER_CONTEXT;
    }
    // Otherwise the heap would stay at the size that the largest shader so far needed.
    if (++pool->test_count % TESTS_PER_CONTEXT == 0)
        malloc_trim(0);
    slot->remaining_test_count--;
    driver_context_use(pool->driver, slot->context);
    return &slot->context_info;
}

void context_pool_invalidate(ContextPool *pool, Profile profile) {
    pool->slots[profile].remaining_test_count = 0;
}

bool context_info_has_extension(const ContextInfo *context_info, const char *extension) {
    return g_hash_table_contains(context_info->extensions, extension);
}
