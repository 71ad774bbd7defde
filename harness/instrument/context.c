// Contexts, share groups, and the membership of their observer chains.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/commands.h"
#include "instrument/context_state.h"
#include "instrument/memory.h"

_Thread_local InstrumentContext *current_context __attribute__((tls_model("initial-exec")));

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static InstrumentContext *contexts;
static const ObserverFactory *factories[MAX_OBSERVERS];
static int factory_count;

static void append_entry(InstrumentContext *context, const Observer *observer,
                         const ObserverFactory *factory) {
    assert(context->observer_count < MAX_OBSERVERS);
    context->chain[context->observer_count++] = (ChainEntry){*observer, observer, factory};
    entry_points_count_observers(observer->operations, 1);
}

static void remove_entry(InstrumentContext *context, int index) {
    ChainEntry *entry = &context->chain[index];
    entry_points_count_observers(entry->observer.operations, -1);
    if (entry->factory)
        entry->factory->destroy((Observer *)entry->identity);
    memmove(entry, entry + 1, (size_t)(--context->observer_count - index) * sizeof *entry);
}

InstrumentContext *instrument_create_context(InstrumentContext *shared) {
    InstrumentContext *context = memory_allocate(1, sizeof *context);
    context->share_group = shared ? shared->share_group : memory_allocate(1, sizeof(ShareGroup));
    if (!shared)
        pthread_mutex_init(&context->share_group->mutex, NULL);
    pthread_mutex_lock(&mutex);
    context->share_group->context_count++;
    context->next = contexts;
    contexts = context;
    for (int i = 0; i < factory_count; i++)
        append_entry(context, factories[i]->create(factories[i]->data), factories[i]);
    pthread_mutex_unlock(&mutex);
    return context;
}

static void free_share_group(ShareGroup *group) {
    for (size_t i = 0; i < group->record_count; i++)
        program_sources_free(&group->records[i].sources);
    free(group->records);
    pthread_mutex_destroy(&group->mutex);
    free(group);
}

void instrument_destroy_context(InstrumentContext *context) {
    pthread_mutex_lock(&mutex);
    InstrumentContext **link = &contexts;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    while (context->observer_count > 0)
        remove_entry(context, context->observer_count - 1);
    if (--context->share_group->context_count == 0)
        free_share_group(context->share_group);
    pthread_mutex_unlock(&mutex);
    if (current_context == context)
        current_context = NULL;
    free(context);
}

void instrument_set_current_context(InstrumentContext *context) {
    current_context = context;
}

void instrument_attach_observer(const Observer *observer) {
    append_entry(current_context, observer, NULL);
}

void instrument_detach_observer(const Observer *observer) {
    int index = current_context->observer_count - 1;
    while (index >= 0 && current_context->chain[index].identity != observer)
        index--;
    assert(index >= 0);
    remove_entry(current_context, index);
}

void instrument_add_factory(const ObserverFactory *factory) {
    pthread_mutex_lock(&mutex);
    assert(factory_count < MAX_OBSERVERS);
    factories[factory_count++] = factory;
    for (InstrumentContext *context = contexts; context; context = context->next)
        append_entry(context, factory->create(factory->data), factory);
    pthread_mutex_unlock(&mutex);
}

void instrument_remove_factory(const ObserverFactory *factory) {
    pthread_mutex_lock(&mutex);
    int kept_count = 0;
    for (int i = 0; i < factory_count; i++)
        if (factories[i] != factory)
            factories[kept_count++] = factories[i];
    factory_count = kept_count;
    for (InstrumentContext *context = contexts; context; context = context->next)
        for (int i = context->observer_count - 1; i >= 0; i--)
            if (context->chain[i].factory == factory)
                remove_entry(context, i);
    pthread_mutex_unlock(&mutex);
}
