// What an experiment changes in a frame. No GL header.
#pragma once

// The order matters: from VARIANT_NO_FETCHES on, no fragment shader fetches float texels.
typedef enum {
    VARIANT_NONE,
    VARIANT_TINY_TEXTURES, // the same source, sampling 2x2 textures without filtering
    VARIANT_NO_FETCHES,
    VARIANT_NO_COORDINATES, // and without the arithmetic for the texture coordinates
    VARIANT_TRIVIAL, // the colour is the sum of the inputs; discards, depth writes and stores stay
    VARIANT_BARE,    // and without those side effects
    VARIANT_EMPTY,   // only a vertex shader with a constant position
    VARIANT_KIND_COUNT,
} VariantKind;

typedef enum {
    CHANGE_CHEAP_TARGET = 1 << 0,
    CHANGE_QUARTER_PIXELS = 1 << 1,
    CHANGE_NO_PIXELS = 1 << 2,
    CHANGE_CULL = 1 << 3,
    CHANGE_DISCARD = 1 << 4,
    CHANGE_ONE_PRIMITIVE = 1 << 5,
    CHANGE_NO_TRANSFERS = 1 << 6,
    CHANGE_NO_DISPATCHES = 1 << 7,
    CHANGE_AWAIT_CALLS = 1 << 8, // the clock runs only while the driver executes one large call
} ChangeFlag;

// With any of these flags, the frame produces no usable image.
enum {
    CHANGES_WITHOUT_IMAGE = CHANGE_NO_PIXELS | CHANGE_CULL | CHANGE_DISCARD | CHANGE_ONE_PRIMITIVE,
};

// Zero changes nothing.
typedef struct {
    VariantKind variant;
    unsigned flags; // ChangeFlag
} ExperimentChange;

// For one kind of variant, over the programs that drew in the survey.
typedef struct {
    int failure_count;   // programs whose variant would differ, but cannot be built
    int open_loop_count; // variants whose iteration counts may differ, which no counter shows
} VariantCoverage;
