#include "instrument/fast_forward/tracker.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>

#include "instrument/context_state.h"
#include "instrument/memory.h"

enum {
    // Images that are drawn at start-up are cleared in fewer consecutive frames than this.
    TRANSIENT_CLEAR_STREAK = 3,
    // An image becomes transient, and the frame after that shows whether it is needed.
    LEARNING_FRAME_COUNT = TRANSIENT_CLEAR_STREAK + 1,
    // Conflicts in fewer frames may only mean that the reader's output was not transient yet.
    MAX_CONFLICT_COUNT = TRANSIENT_CLEAR_STREAK,
};

typedef struct {
    TrackedImage **items;
    size_t count;
} ImageSet;

// Recursive, since the driver may call a hook that calls fast_forward_abandon().
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static atomic_bool is_enabled, was_abandoned;
static const FastForwardHost *host;
static void *storage_tree;
static ImageSet pending_images, swapped_images; // the latter: surfaces' colors that were ever stale
static int frame, first_skippable_frame = LEARNING_FRAME_COUNT;
static bool is_skipping, needs_relaunch;
static int last_skipped_frame;
static atomic_int skipped_frame_count;

static void add_image(ImageSet *set, TrackedImage *image) {
    set->items = memory_grow_array(set->items, set->count, sizeof(TrackedImage *));
    set->items[set->count++] = image;
}

void tracker_start(const FastForwardHost *new_host) {
    host = new_host;
    is_enabled = !was_abandoned;
}

const FastForwardHost *tracker_get_host(void) {
    return host;
}

bool tracker_lock(void) {
    if (!is_enabled)
        return false;
    pthread_mutex_lock(&mutex);
    if (is_enabled)
        return true;
    pthread_mutex_unlock(&mutex);
    return false;
}

void tracker_unlock(const char *cause) {
    bool has_failed = needs_relaunch;
    pthread_mutex_unlock(&mutex);
    if (has_failed)
        host->request_relaunch(cause);
}

void tracker_abandon(void) {
    if (skipped_frame_count > 0)
        needs_relaunch = true;
    else
        is_enabled = is_skipping = false;
}

static int compare_storage(const void *left_pointer, const void *right_pointer) {
    const Storage *left = left_pointer, *right = right_pointer;
    if (left->kind != right->kind)
        return (int)left->kind - (int)right->kind;
    if (left->name != right->name)
        return left->name < right->name ? -1 : 1;
    uintptr_t left_group = (uintptr_t)left->share_group,
              right_group = (uintptr_t)right->share_group;
    return (left_group > right_group) - (left_group < right_group);
}

Storage *tracker_find_storage(StorageKind kind, uintptr_t name, bool creates) {
    Storage key = {kind, kind == STORAGE_SURFACE ? NULL : current_context->share_group,
                   .name = name};
    Storage **node = tfind(&key, &storage_tree, compare_storage);
    if (node || !creates)
        return node ? *node : NULL;
    Storage *storage = memory_allocate(1, sizeof *storage);
    *storage = key;
    for (int aspect = 0; aspect < ASPECT_COUNT; aspect++)
        storage->images[aspect].storage = storage;
    if (!tsearch(storage, &storage_tree, compare_storage))
        tracker_abandon();
    return storage;
}

bool tracker_is_transient(const TrackedImage *image) {
    return image->cleared_frame == frame && image->clear_streak >= TRANSIENT_CLEAR_STREAK &&
           image->conflict_count < MAX_CONFLICT_COUNT && !image->storage->is_deleted;
}

bool tracker_is_skipping(void) {
    return is_skipping;
}

static void set_pending(TrackedImage *image) {
    if (image->is_pending)
        return;
    image->is_pending = true;
    image->pending_frame = frame;
    add_image(&pending_images, image);
}

static void set_exact(TrackedImage *image) {
    for (size_t i = 0; image->is_pending; i++)
        if (pending_images.items[i] == image) {
            pending_images.items[i] = pending_images.items[--pending_images.count];
            image->is_pending = false;
        }
    image->is_stale = false;
}

static bool is_readable(const TrackedImage *image, ReadKind read_kind) {
    if (!image->is_pending)
        return true;
    return read_kind == READ_SKIPPABLE &&
           (is_skipping || (!image->is_stale && image->pending_frame == frame));
}

bool tracker_has_unreadable_texture(ReadKind read_kind) {
    for (size_t i = 0; i < pending_images.count; i++)
        if (pending_images.items[i]->storage->kind == STORAGE_TEXTURE &&
            !is_readable(pending_images.items[i], read_kind))
            return true;
    return false;
}

void tracker_check_read(TrackedImage *image, ReadKind read_kind) {
    if (is_readable(image, read_kind))
        return;
    if (image->is_stale) {
        needs_relaunch = true;
        return;
    }
    set_exact(image);
    image->conflict_count += image->conflict_frame != frame;
    image->conflict_frame = frame;
    first_skippable_frame = frame + LEARNING_FRAME_COUNT;
}

void tracker_check_storage_read(Storage *storage, ReadKind read_kind) {
    for (int aspect = 0; aspect < ASPECT_COUNT; aspect++)
        tracker_check_read(&storage->images[aspect], read_kind);
}

void tracker_check_all(int kinds) {
    // Backwards, since a check may move the last image to the current index.
    for (size_t i = pending_images.count; i-- > 0;)
        if ((int)pending_images.items[i]->storage->kind & kinds)
            tracker_check_read(pending_images.items[i], READ_EXACT);
}

void tracker_record_write(TrackedImage *image) {
    set_pending(image);
    if (!is_skipping)
        return;
    Storage *storage = image->storage;
    if (!image->was_ever_stale && storage->kind == STORAGE_SURFACE &&
        image == &storage->images[ASPECT_COLOR])
        add_image(&swapped_images, image);
    image->is_stale = image->was_ever_stale = true;
    skipped_frame_count += last_skipped_frame != frame;
    last_skipped_frame = frame;
}

bool tracker_record_clear(TrackedImage *image) {
    if (image->cleared_frame != frame || image->clear_streak == 0)
        image->clear_streak = image->cleared_frame == frame - 1 ? image->clear_streak + 1 : 1;
    image->cleared_frame = frame;
    set_exact(image);
    if (!tracker_is_transient(image))
        return false;
    tracker_record_write(image);
    return is_skipping;
}

void fast_forward_begin_frame(bool is_captured) {
    if (!tracker_lock())
        return;
    frame++;
    is_skipping = !is_captured && frame >= first_skippable_frame;
    pthread_mutex_unlock(&mutex);
}

void fast_forward_record_swap(void) {
    if (!tracker_lock())
        return;
    for (size_t i = 0; i < swapped_images.count; i++) {
        set_pending(swapped_images.items[i]);
        swapped_images.items[i]->is_stale = true;
    }
    pthread_mutex_unlock(&mutex);
}

void fast_forward_abandon(const char *reason) {
    was_abandoned = true;
    if (!tracker_lock())
        return;
    tracker_abandon();
    tracker_unlock(reason);
}

bool fast_forward_is_read_surface_stale(void) {
    if (!tracker_lock())
        return false;
    const Storage *surface = tracker_find_storage(STORAGE_SURFACE, host->get_read_surface(), false);
    bool is_stale = needs_relaunch || (surface && surface->images[ASPECT_COLOR].is_stale);
    pthread_mutex_unlock(&mutex);
    return is_stale;
}

bool fast_forward_is_any_image_stale(void) {
    if (!tracker_lock())
        return false;
    bool is_stale = needs_relaunch;
    for (size_t i = 0; i < pending_images.count; i++)
        is_stale |= pending_images.items[i]->is_stale;
    pthread_mutex_unlock(&mutex);
    return is_stale;
}

int fast_forward_count_skipped_frames(void) {
    return skipped_frame_count;
}
