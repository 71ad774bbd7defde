// Which images are stale, and which are worth skipping. One for the process. Internal.
//
// Only `is_stale` bears on correctness. The rest predicts that an image will be cleared again
// before anything needs it: the first frames run in full with the same checks, and a read that
// would have found a stale image there excludes that image instead of costing a relaunch.
#pragma once

#include "instrument/entry_points.h"
#include "instrument/fast_forward/fast_forward.h"

typedef enum {
    STORAGE_TEXTURE = 1,
    STORAGE_RENDERBUFFER = 2,
    STORAGE_SURFACE = 4,
    STORAGE_ANY = 7,
} StorageKind;

typedef enum { ASPECT_COLOR, ASPECT_DEPTH, ASPECT_STENCIL, ASPECT_COUNT } Aspect;

typedef struct Storage Storage;

typedef struct {
    Storage *storage;
    bool is_stale, was_ever_stale;
    // A skippable command has written it since its last clear, first in `pending_frame`.
    bool is_pending;
    int pending_frame;
    int cleared_frame, clear_streak;    // the consecutive frames, up to that one, that cleared it
    int conflict_frame, conflict_count; // the frames in which it was needed while pending
} TrackedImage;

// A texture, renderbuffer or surface that is or was part of a framebuffer.
struct Storage {
    StorageKind kind;
    const void *share_group; // NULL for a surface
    uintptr_t name;
    // A deleted object lives on where it is attached, so its name may come to mean two objects.
    bool is_deleted;
    // Writes are skipped in one level and layer of a texture, the first that was drawn to.
    bool has_subimage;
    GLint level, layer;
    const void *last_context; // that used a surface
    TrackedImage images[ASPECT_COUNT];
};

// A read by a command that is skippable itself, or by one whose result must be exact.
typedef enum { READ_SKIPPABLE, READ_EXACT } ReadKind;

void tracker_start(const FastForwardHost *host);
const FastForwardHost *tracker_get_host(void);

// False if skipping is off, and the lock is then not held. The functions below need the lock.
bool tracker_lock(void);

// Requests the relaunch if a check has failed since tracker_lock(). `cause` is then its reason.
void tracker_unlock(const char *cause);

// Like fast_forward_abandon().
void tracker_abandon(void);

// In the current share group. NULL only if `creates` is false.
Storage *tracker_find_storage(StorageKind kind, uintptr_t name, bool creates);

// Whether a write to the image is skippable.
bool tracker_is_transient(const TrackedImage *image);

// Whether skippable commands are skipped in this frame.
bool tracker_is_skipping(void);

// Whether a read of some texture could fail its check.
bool tracker_has_unreadable_texture(ReadKind read_kind);

void tracker_check_read(TrackedImage *image, ReadKind read_kind);
void tracker_check_storage_read(Storage *storage, ReadKind read_kind);

// Checks an exact read of every image of the StorageKind bits in `kinds`.
void tracker_check_all(int kinds);

// A skippable command writes a transient image.
void tracker_record_write(TrackedImage *image);

// A command clears every pixel. Returns whether it is to be skipped.
bool tracker_record_clear(TrackedImage *image);
