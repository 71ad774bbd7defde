// The image data of one file that `compare` reads.
#pragma once

#include "image/image.h"

typedef struct {
    Image *image;         // NULL for a format that is not decoded
    GPtrArray *animation; // from apng_list_properties(); NULL for a still image
    Digest digest;        // of all the image data; empty unless the file was loaded
} Contents;

// `counterpart` is the pair's other file, or NULL. If it has the same pixels, its digest is reused.
bool contents_load(Contents *contents, const char *path, const Contents *counterpart,
                   GError **error);

// Loads a run's copy of the file `original_name`. A copy is named *.png whatever its format.
bool contents_load_copy(Contents *contents, const char *path, const char *original_name,
                        GError **error);

void contents_clear(Contents *contents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

// Describes the first difference between two animations; NULL if there is none.
char *contents_compare_animations(const Contents *expected, const Contents *actual);
