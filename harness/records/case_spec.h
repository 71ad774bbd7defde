// What a case is: the keys of cases.json, and where its files are. cases.schema.json documents the
// keys and their defaults; a key that a manifest leaves out is unset here.
#pragma once

#include "records/application_spec.h"

// The allowance of a case under another driver.
typedef struct {
    char *reason;
    double levels, mean, outliers;
    bool dither;
} ToleranceSpec;

typedef enum { FILTER_UNSET, FILTER_LINEAR, FILTER_NEAREST } TextureFilter;
typedef enum { WRAP_UNSET, WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_BORDER } TextureWrap;

typedef struct {
    char *sampler;
    char *file, *pass;
    StringList faces;
    TextureFilter filter;
    TextureWrap wrap;
    OptionalBool depth, srgb, flip;
    bool mipmaps;
    OptionalNumber anisotropy;
} TextureSpec;

typedef struct {
    OptionalNumber yaw, pitch, zoom, fov, ortho_height, near, far;
    NumberList eye, target, up;
} CameraSpec;

// What a technique without C draws. Its keys stand in a case, a pass, a reference or a mutant.
typedef struct {
    char *fragment, *vertex, *geometry, *mesh;
    CameraSpec camera;
    OptionalBool cull;
    NumberList clear;
    ValueMap params, defines;
    LIST(TextureSpec) textures;
} DrawSpec;

typedef enum {
    PASS_FORMAT_UNSET,
    PASS_FORMAT_R8,
    PASS_FORMAT_RG8,
    PASS_FORMAT_RGBA8,
    PASS_FORMAT_RGBA16,
    PASS_FORMAT_RGB10_A2,
    PASS_FORMAT_R11F_G11F_B10F,
    PASS_FORMAT_R16F,
    PASS_FORMAT_RG16F,
    PASS_FORMAT_RGBA16F,
    PASS_FORMAT_R32F,
    PASS_FORMAT_RG32F,
    PASS_FORMAT_RGBA32F,
} PassFormat;

typedef struct {
    char *name;
    DrawSpec draw;
    PassFormat format;
    OptionalNumber scale;
    int width, height;
} PassSpec;

typedef LIST(PassSpec) PassSpecList;

typedef struct {
    DrawSpec draw; // the final image, and the defaults of the passes
    PassSpecList passes;
    char *show;
} SceneSpec;

// The invariant of a technique without C: the case, drawn again with these changes.
typedef struct {
    OptionalBool shorthand; // set where the manifest has a boolean, which disables the reference
    char *name, *doc;
    SceneSpec scene;
    int supersample, outliers;
    OptionalNumber levels;
    bool loose_edges;
} ReferenceSpec;

typedef struct {
    char *name, *doc;
    DrawSpec draw;
} MutantSpec;

// record_overlay() lays a case's settings over its technique's: params, defines, textures, camera
// and env merge by key, and every other field is replaced.
typedef struct {
    int width, height;
    OptionalNumber frame, time, seed;
    NumberList range;
    OptionalBool allow_blank;
    ToleranceSpec *tolerance;
    SceneSpec scene; // a plugin has only scene.draw.params
    ReferenceSpec *reference;
    ApplicationSpec application;
    char *mutant; // from --set mutant=NAME
    // These stand only at the top of a manifest.
    char *summary;
    LIST(MutantSpec) mutants;
} CaseSettings;

typedef struct {
    char *name;       // technique/case
    char *suite_root; // absolute
    char *directory;  // the technique's
    char *plugin;     // NULL for a technique without C
    CaseSettings settings;
} CaseSpec;

DECLARE_RECORD(ToleranceSpec, tolerance_spec)
DECLARE_RECORD(TextureSpec, texture_spec)
DECLARE_RECORD(CameraSpec, camera_spec)
DECLARE_RECORD(DrawSpec, draw_spec)
DECLARE_RECORD(PassSpec, pass_spec)
DECLARE_RECORD(SceneSpec, scene_spec)
DECLARE_RECORD(ReferenceSpec, reference_spec)
DECLARE_RECORD(CaseSettings, case_settings)
DECLARE_RECORD(CaseSpec, case_spec)

// Equal for the cases of an application that one launch can serve.
Digest case_spec_hash_launch(const CaseSpec *spec);

// Applies "KEY=VALUE". width, height, frame, time, seed and mutant are settings of their own, and
// any other key is a parameter. The ranges of values are the schema's to check.
bool case_settings_apply_assignment(CaseSettings *settings, const char *assignment, GError **error);
