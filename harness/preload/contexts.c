#include "preload/contexts.h"

#include <pthread.h>
#include <stdlib.h>

#include "instrument/memory.h"
#include "preload/entry_points.h"
#include "preload/window.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Context *contexts;
static Surface *surfaces;
static size_t surface_count;
static _Thread_local Context *current;

static Context *find_context(const void *handle) {
    Context *context = contexts;
    while (context && (context->handle != handle || context->is_destroyed))
        context = context->next;
    return context;
}

static Context *create_context(const WindowSystem *system, void *display, void *handle,
                               const Context *shared) {
    Context *context = memory_allocate(1, sizeof *context);
    *context =
        (Context){system, display, handle,
                  instrument_create_context(shared ? shared->instrument : NULL), .next = contexts};
    return contexts = context;
}

static void free_destroyed_contexts(void) {
    for (Context **link = &contexts; *link;) {
        Context *context = *link;
        if (!context->is_destroyed || context->is_current) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        instrument_destroy_context(context->instrument);
        free(context);
    }
}

void contexts_add(const WindowSystem *system, void *display, void *handle, void *shared_handle) {
    if (!handle)
        return;
    contexts_remove(handle); // closing a display frees its contexts, whose addresses can recur
    pthread_mutex_lock(&mutex);
    create_context(system, display, handle, find_context(shared_handle));
    pthread_mutex_unlock(&mutex);
}

void contexts_remove(void *handle) {
    pthread_mutex_lock(&mutex);
    Context *context = find_context(handle);
    if (context)
        context->is_destroyed = true;
    free_destroyed_contexts();
    pthread_mutex_unlock(&mutex);
}

static Surface *find_surface(uintptr_t handle) {
    for (size_t i = 0; i < surface_count; i++)
        if (surfaces[i].handle == handle)
            return &surfaces[i];
    return NULL;
}

static Surface copy_surface(uintptr_t handle) {
    const Surface *surface = find_surface(handle);
    return surface ? *surface : (Surface){0};
}

void contexts_add_surface(void *display, uintptr_t handle, uint32_t window) {
    if (!handle)
        return;
    WindowGeometry geometry;
    bool is_window = window_get_geometry(window, &geometry);
    if (is_window)
        window_enforce_size(window);
    contexts_remove_surface(handle);
    pthread_mutex_lock(&mutex);
    surfaces = memory_grow_array(surfaces, surface_count, sizeof *surfaces);
    surfaces[surface_count++] = (Surface){display, handle, is_window ? window : 0, NULL};
    pthread_mutex_unlock(&mutex);
}

void contexts_remove_surface(uintptr_t handle) {
    pthread_mutex_lock(&mutex);
    Surface *surface = find_surface(handle);
    if (surface)
        *surface = surfaces[--surface_count];
    pthread_mutex_unlock(&mutex);
}

Surface contexts_find_surface(uintptr_t handle) {
    pthread_mutex_lock(&mutex);
    Surface surface = copy_surface(handle);
    pthread_mutex_unlock(&mutex);
    return surface;
}

void contexts_remove_display(void *display) {
    pthread_mutex_lock(&mutex);
    for (Context *context = contexts; context; context = context->next)
        context->is_destroyed |= context->display == display;
    free_destroyed_contexts();
    for (size_t i = surface_count; i-- > 0;)
        if (surfaces[i].display == display)
            surfaces[i] = surfaces[--surface_count];
    pthread_mutex_unlock(&mutex);
}

bool contexts_is_available(void *handle) {
    pthread_mutex_lock(&mutex);
    const Context *context = find_context(handle);
    bool is_available = context && (!context->is_current || context == current);
    pthread_mutex_unlock(&mutex);
    return is_available;
}

static void release_context(void) {
    gl_errors_detach(&current->errors);
    instrument_set_current_context(NULL);
    current->is_current = false;
    current = NULL;
    free_destroyed_contexts();
}

static void acquire_context(const WindowSystem *system, void *display, void *handle) {
    static bool is_driver_loaded;
    if (!is_driver_loaded)
        entry_points_load_driver(system->load_function);
    is_driver_loaded = true;
    current = find_context(handle);
    if (!current) // from an extension that has no hook
        current = create_context(system, display, handle, NULL);
    current->is_current = true;
    instrument_set_current_context(current->instrument);
    gl_errors_attach(&current->errors);
}

void contexts_set_current(const WindowSystem *system, void *display, void *handle,
                          uintptr_t draw_handle, uintptr_t read_handle) {
    pthread_mutex_lock(&mutex);
    // Releasing one window system's context leaves the other's current.
    if (current && current->handle != handle && (handle || current->system == system))
        release_context();
    if (handle) {
        if (!current)
            acquire_context(system, display, handle);
        Surface *draw_surface = find_surface(draw_handle);
        if (draw_surface)
            draw_surface->last_context = handle;
        current->draw_surface = copy_surface(draw_handle);
        current->read_surface = copy_surface(read_handle);
    }
    pthread_mutex_unlock(&mutex);
}

Context *contexts_get_current(void) {
    return current;
}
