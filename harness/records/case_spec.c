#include "records/case_spec.h"

#include <string.h>

#include "base/record_json.h"

DEFINE_RECORD(ToleranceSpec, FIELD(ToleranceSpec, reason, "reason"),
              FIELD(ToleranceSpec, levels, "levels"), FIELD(ToleranceSpec, mean, "mean"),
              FIELD(ToleranceSpec, outliers, "outliers"), FIELD(ToleranceSpec, dither, "dither"));

static DEFINE_ENUM(TextureFilter, NULL, "linear", "nearest");
static DEFINE_ENUM(TextureWrap, NULL, "repeat", "clamp", "mirror", "border");

DEFINE_RECORD(TextureSpec, FIELD(TextureSpec, sampler, NULL),
              FIELD(TextureSpec, file, "file", FIELD_SHORTHAND), FIELD(TextureSpec, pass, "pass"),
              FIELD(TextureSpec, faces, "faces"),
              FIELD_OF(TextureSpec, filter, TextureFilter, "filter"),
              FIELD_OF(TextureSpec, wrap, TextureWrap, "wrap"), FIELD(TextureSpec, depth, "depth"),
              FIELD(TextureSpec, srgb, "srgb"), FIELD(TextureSpec, flip, "flip"),
              FIELD(TextureSpec, mipmaps, "mipmaps"), FIELD(TextureSpec, anisotropy, "anisotropy"));

DEFINE_RECORD(CameraSpec, FIELD(CameraSpec, yaw, "yaw"), FIELD(CameraSpec, pitch, "pitch"),
              FIELD(CameraSpec, zoom, "zoom"), FIELD(CameraSpec, fov, "fov"),
              FIELD(CameraSpec, ortho_height, "ortho_height"), FIELD(CameraSpec, near, "near"),
              FIELD(CameraSpec, far, "far"), FIELD(CameraSpec, eye, "eye"),
              FIELD(CameraSpec, target, "target"), FIELD(CameraSpec, up, "up"));

DEFINE_RECORD(DrawSpec, FIELD(DrawSpec, fragment, "fragment"), FIELD(DrawSpec, vertex, "vertex"),
              FIELD(DrawSpec, geometry, "geometry"), FIELD(DrawSpec, mesh, "mesh"),
              FIELD_OF(DrawSpec, camera, CameraSpec, "camera", FIELD_MERGE),
              FIELD(DrawSpec, cull, "cull"), FIELD(DrawSpec, clear, "clear"),
              FIELD_MAP(DrawSpec, params, Value, "params", FIELD_MERGE),
              FIELD_MAP(DrawSpec, defines, Value, "defines", FIELD_MERGE),
              FIELD_MAP(DrawSpec, textures, TextureSpec, "textures", FIELD_MERGE));

static DEFINE_ENUM(PassFormat, NULL, "r8", "rg8", "rgba8", "rgba16", "rgb10_a2", "r11f_g11f_b10f",
                   "r16f", "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f");

DEFINE_RECORD(PassSpec, FIELD(PassSpec, name, "name", FIELD_REQUIRED),
              FIELD_OF(PassSpec, draw, DrawSpec, NULL, FIELD_INLINE),
              FIELD_OF(PassSpec, format, PassFormat, "format"), FIELD(PassSpec, scale, "scale"),
              FIELD(PassSpec, width, "width"), FIELD(PassSpec, height, "height"));

DEFINE_RECORD(SceneSpec, FIELD_OF(SceneSpec, draw, DrawSpec, NULL, FIELD_INLINE),
              FIELD_LIST(SceneSpec, passes, PassSpec, "passes"), FIELD(SceneSpec, show, "show"));

DEFINE_RECORD(ReferenceSpec, FIELD(ReferenceSpec, shorthand, "shorthand", FIELD_SHORTHAND),
              FIELD(ReferenceSpec, name, "name"), FIELD(ReferenceSpec, doc, "doc"),
              FIELD_OF(ReferenceSpec, scene, SceneSpec, NULL, FIELD_INLINE),
              FIELD(ReferenceSpec, supersample, "supersample"),
              FIELD(ReferenceSpec, outliers, "outliers"), FIELD(ReferenceSpec, levels, "levels"),
              FIELD(ReferenceSpec, loose_edges, "loose_edges"));

static DEFINE_RECORD(MutantSpec, FIELD(MutantSpec, name, "name", FIELD_REQUIRED),
                     FIELD(MutantSpec, doc, "doc"),
                     FIELD_OF(MutantSpec, draw, DrawSpec, NULL, FIELD_INLINE));

DEFINE_RECORD(CaseSettings, FIELD(CaseSettings, width, "width"),
              FIELD(CaseSettings, height, "height"), FIELD(CaseSettings, frame, "frame"),
              FIELD(CaseSettings, time, "time"), FIELD(CaseSettings, seed, "seed"),
              FIELD(CaseSettings, range, "range"), FIELD(CaseSettings, allow_blank, "allow_blank"),
              FIELD_OF(CaseSettings, tolerance, ToleranceSpec, "tolerance"),
              FIELD_OF(CaseSettings, scene, SceneSpec, NULL, FIELD_INLINE),
              FIELD_OF(CaseSettings, reference, ReferenceSpec, "reference"),
              FIELD_OF(CaseSettings, application, ApplicationSpec, NULL, FIELD_INLINE),
              FIELD(CaseSettings, mutant, "mutant"), FIELD(CaseSettings, summary, "summary"),
              FIELD_LIST(CaseSettings, mutants, MutantSpec, "mutants"));

DEFINE_RECORD(CaseSpec, FIELD(CaseSpec, name, "name", FIELD_REQUIRED),
              FIELD(CaseSpec, suite_root, "root", FIELD_REQUIRED),
              FIELD(CaseSpec, directory, "directory", FIELD_REQUIRED),
              FIELD(CaseSpec, plugin, "plugin"),
              FIELD_OF(CaseSpec, settings, CaseSettings, "settings"));

Digest case_spec_hash_launch(const CaseSpec *spec) {
    CaseSpec view = *spec;
    view.name = view.directory;
    view.settings.frame = (OptionalNumber){0};
    view.settings.allow_blank = (OptionalBool){0};
    view.settings.tolerance = NULL;
    g_autofree char *text = record_format_line(&CaseSpec_type, &view);
    return digest_text(text);
}

bool case_settings_apply_assignment(CaseSettings *settings, const char *assignment,
                                    GError **error) {
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return FAIL(error, "'%s' is not KEY=VALUE", assignment);
    g_autofree char *key = g_strndup(assignment, (size_t)(equals - assignment));
    const struct {
        const char *key;
        const Type *type;
        void *member;
    } numeric_settings[] = {{"width", &Int_type, &settings->width},
                            {"height", &Int_type, &settings->height},
                            {"frame", &OptionalNumber_type, &settings->frame},
                            {"time", &OptionalNumber_type, &settings->time},
                            {"seed", &OptionalNumber_type, &settings->seed}};
    for (size_t i = 0; i < G_N_ELEMENTS(numeric_settings); i++)
        if (g_str_equal(key, numeric_settings[i].key))
            return record_parse(numeric_settings[i].type, numeric_settings[i].member, equals + 1,
                                assignment, UNKNOWN_KEYS_REJECTED, error);
    if (g_str_equal(key, "mutant")) {
        string_assign(&settings->mutant, equals + 1);
    } else {
        g_autoptr(Value) value = value_parse(equals + 1);
        value_map_set(&settings->scene.draw.params, key, value);
    }
    return true;
}
