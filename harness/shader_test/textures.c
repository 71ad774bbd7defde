// The commands that make textures, each with a fixed pattern, and that set them up.
#include <math.h>
#include <string.h>

#include "shader_test/test_run.h"

enum { MAX_TEXELS = 1 << 26 };

typedef struct {
    GLenum target;
    int unit, level;
    int width, height, depth; // 0 counts as 1
    GLenum format;            // 0: GL_RGBA
    GLenum layout, type;      // of the texels given; 0: GL_RGBA, GL_FLOAT
    // Writes one texel. With none, the contents are zeros.
    void (*fill)(const Step *step, int x, int y, int z, void *texel);
} Pattern;

static const float palette[8][4] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1},
                                    {1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 0, 1}};

const Texture *textures_require(TestRun *run, int unit) {
    if (run->textures[unit].name)
        return &run->textures[unit];
    test_run_fail(run, "there is no texture on unit %d", unit);
    return NULL;
}

static void bind_new_texture(TestRun *run, int unit, GLenum target, int width, int height) {
    Texture *texture = &run->textures[unit];
    bool flat = target == GL_TEXTURE_1D_ARRAY || height == 0;
    *texture = (Texture){test_run_create_object(run, OBJECT_TEXTURE), {width, flat ? 1 : height}};
    run->used_unit_count = MAX(run->used_unit_count, unit + 1);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture->name);
}

// OpenGL ES fills an 8-bit texture from bytes only.
static void convert_to_bytes(void *texels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = ((const float *)texels)[i];
        ((guint8 *)texels)[i] = value > 0 ? (guint8)lroundf(MIN(value, 1) * 255) : 0;
    }
}

static bool upload_pattern(TestRun *run, const Step *step, Pattern p) {
    int height = MAX(p.height, 1), depth = MAX(p.depth, 1);
    size_t count = (size_t)p.width * (size_t)height * (size_t)depth;
    if (count > MAX_TEXELS)
        return test_run_fail(run, "a texture may hold at most %d texels", MAX_TEXELS);
    size_t channels = p.layout == GL_DEPTH_COMPONENT || p.layout == GL_RED_INTEGER ? 1
                      : p.layout == GL_RG_INTEGER                                  ? 2
                                                                                   : 4;
    g_autofree guint32 *texels = g_new0(guint32, count * channels);
    guint32 *texel = texels;
    for (int z = 0; p.fill && z < depth; z++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < p.width; x++, texel += channels)
                p.fill(step, x, y, z, texel);
    GLint format = p.format ? (GLint)p.format : GL_RGBA;
    GLenum layout = p.layout ? p.layout : GL_RGBA, type = p.type ? p.type : GL_FLOAT;
    if (run->script->es && !p.layout && (format == GL_RGBA || format == GL_RGBA8)) {
        convert_to_bytes(texels, count * channels);
        type = GL_UNSIGNED_BYTE;
    }
    // OpenGL ES binds only immutable textures as images.
    if (run->script->es && p.target == GL_TEXTURE_2D && format != GL_RGBA) {
        glTexStorage2D(p.target, 1, p.format, p.width, height);
        glTexSubImage2D(p.target, 0, 0, 0, p.width, height, layout, type, texels);
    } else if (p.depth) {
        glTexImage3D(p.target, p.level, format, p.width, height, depth, 0, layout, type, texels);
    } else if (p.height) {
        glTexImage2D(p.target, p.level, format, p.width, height, 0, layout, type, texels);
    } else {
        glTexImage1D(p.target, p.level, format, p.width, 0, layout, type, texels);
    }
    return true;
}

// Unfiltered, and clamped to its edges.
static bool create_texture(TestRun *run, const Step *step, Pattern pattern) {
    GLenum target = pattern.target;
    bind_new_texture(run, pattern.unit, target, pattern.width, pattern.height);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (target == GL_TEXTURE_2D && run->context_info->profile == PROFILE_COMPATIBILITY)
        glEnable(GL_TEXTURE_2D);
    return upload_pattern(run, step, pattern);
}

// For commands whose integers are the unit and then the size.
static Pattern make_sized_pattern(const Step *step,
                                  void (*fill)(const Step *, int, int, int, void *)) {
    return (Pattern){(GLenum)step->variant,   step->ints[0],          .width = step->ints[1],
                     .height = step->ints[2], .depth = step->ints[3], .fill = fill};
}

static void fill_quadrants(const Step *step, int x, int y, int z G_GNUC_UNUSED, void *texel) {
    memcpy(texel, palette[(x >= step->ints[1] / 2) + 2 * (y >= step->ints[2] / 2)], 16);
}

bool do_texture_rgbw(TestRun *run, const Step *step) {
    return create_texture(run, step,
                          (Pattern){GL_TEXTURE_2D, step->ints[0], .width = step->ints[1],
                                    .height = step->ints[2], .format = (GLenum)step->ints[3],
                                    .fill = fill_quadrants});
}

static void fill_sequential(const Step *step G_GNUC_UNUSED, int x, int y, int z, void *texel) {
    memcpy(texel, palette[x + 2 * y + 4 * z], 16);
}

bool do_texture_line(TestRun *run, const Step *step) {
    return create_texture(
        run, step, (Pattern){GL_TEXTURE_1D, step->ints[0], .width = 4, .fill = fill_sequential});
}

bool do_texture_volume(TestRun *run, const Step *step) {
    return create_texture(run, step,
                          (Pattern){GL_TEXTURE_3D, step->ints[0], .width = 2, .height = 2,
                                    .depth = 2, .fill = fill_sequential});
}

static void fill_layers(const Step *step, int x G_GNUC_UNUSED, int y, int z, void *texel) {
    memcpy(texel, palette[(step->variant == GL_TEXTURE_1D_ARRAY ? y : z) % 4], 16);
}

bool do_texture_layers(TestRun *run, const Step *step) {
    return create_texture(run, step, make_sized_pattern(step, fill_layers));
}

bool do_texture_junk(TestRun *run, const Step *step) {
    Pattern pattern = make_sized_pattern(step, NULL);
    bind_new_texture(run, pattern.unit, pattern.target, pattern.width, pattern.height);
    return upload_pattern(run, step, pattern);
}

static void fill_solid(const Step *step, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED,
                       int z G_GNUC_UNUSED, void *texel) {
    memcpy(texel, step->values.f, 16);
}

// 8x8 is red, and the levels below are green, blue and white.
bool do_texture_miptree(TestRun *run, const Step *step) {
    for (int level = 0; level < 4; level++) {
        Step color = {0};
        memcpy(color.values.f, palette[level], sizeof palette[level]);
        Pattern pattern = {GL_TEXTURE_2D, step->ints[0], level,
                           8 >> level,    8 >> level,    .fill = fill_solid};
        if (!(level ? upload_pattern : create_texture)(run, &color, pattern))
            return false;
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    return true;
}

// For commands whose integers are the unit, the level and then the size. The border is red.
static bool create_bordered_texture(TestRun *run, const Step *step,
                                    void (*fill)(const Step *, int, int, int, void *)) {
    const int *n = step->ints;
    if (!create_texture(run, step, (Pattern){GL_TEXTURE_2D, n[0], n[1], n[2], n[3], .fill = fill}))
        return false;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, palette[0]);
    return true;
}

static void fill_checkerboard(const Step *step, int x, int y, int z G_GNUC_UNUSED, void *texel) {
    int column = x / MAX(step->ints[2] / 2, 1), row = y / MAX(step->ints[3] / 2, 1);
    memcpy(texel, step->values.f + 4 * ((column + row) % 2), 16);
}

bool do_texture_checkerboard(TestRun *run, const Step *step) {
    return create_bordered_texture(run, step, fill_checkerboard);
}

// Four colours tile the texture, in squares of the size given.
static void fill_quads(const Step *step, int x, int y, int z G_GNUC_UNUSED, void *texel) {
    memcpy(texel, step->values.f + 4 * (x / step->ints[4] % 2 + 2 * (y / step->ints[5] % 2)), 16);
}

bool do_texture_quads(TestRun *run, const Step *step) {
    return create_bordered_texture(run, step, fill_quads);
}

// The texel's position and the command's two numbers, mixed to fit the channels that there are.
static void fill_position(const Step *step, int x, int y, int z G_GNUC_UNUSED, void *texel) {
    GLuint first = (GLuint)step->ints[3], second = (GLuint)step->ints[4];
    if (step->ints[5] == GL_R32I)
        memcpy(texel, (GLuint[]){x + y * first + second}, 4);
    else if (step->ints[5] == GL_RG32I)
        memcpy(texel, (GLuint[]){x + first, y + second}, 8);
    else
        memcpy(texel, (GLuint[]){x, y, first, second}, 16);
}

bool do_texture_integer(TestRun *run, const Step *step) {
    const int *n = step->ints;
    GLenum layout = n[5] == GL_R32I    ? GL_RED_INTEGER
                    : n[5] == GL_RG32I ? GL_RG_INTEGER
                                       : GL_RGBA_INTEGER;
    return create_texture(run, step,
                          (Pattern){GL_TEXTURE_2D, n[0], .width = n[1], .height = n[2],
                                    .format = (GLenum)n[5], .layout = layout, .type = GL_INT,
                                    .fill = fill_position});
}

static void fill_ramp(const Step *step, int x, int y G_GNUC_UNUSED, int z G_GNUC_UNUSED,
                      void *texel) {
    memcpy(texel, &(float){(float)x / MAX(step->ints[1] - 1, 1)}, sizeof(float));
}

bool do_texture_shadow(TestRun *run, const Step *step) {
    Pattern pattern = make_sized_pattern(step, fill_ramp);
    pattern.format = run->script->es ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT;
    pattern.layout = GL_DEPTH_COMPONENT;
    if (!create_texture(run, step, pattern))
        return false;
    glTexParameteri(pattern.target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(pattern.target, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    return true;
}

// The variant is the number of dimensions.
bool do_texture_storage(TestRun *run, const Step *step) {
    GLenum target = (GLenum)step->ints[1], format = (GLenum)step->ints[2];
    const int levels = step->ints[3], *size = step->ints + 4;
    if (!REQUIRE_FUNCTION(run, glTexStorage2D))
        return false;
    test_run_drain_errors(run);
    bind_new_texture(run, step->ints[0], target, size[0], size[1]);
    if (step->variant == 1)
        glTexStorage1D(target, levels, format, size[0]);
    else if (step->variant == 2)
        glTexStorage2D(target, levels, format, size[0], size[1]);
    else
        glTexStorage3D(target, levels, format, size[0], size[1], size[2]);
    return test_run_check_gl_error(run);
}

bool do_image_texture(TestRun *run, const Step *step) {
    const Texture *texture =
        REQUIRE_FUNCTION(run, glBindImageTexture) ? textures_require(run, step->ints[0]) : NULL;
    if (texture)
        glBindImageTexture((GLuint)step->ints[0], texture->name, 0, GL_FALSE, 0, GL_READ_WRITE,
                           (GLenum)step->ints[1]);
    return texture != NULL;
}

bool do_texture_int(TestRun *run G_GNUC_UNUSED, const Step *step) {
    glTexParameteri((GLenum)step->ints[0], (GLenum)step->variant, step->ints[1]);
    return true;
}

bool do_texture_floats(TestRun *run G_GNUC_UNUSED, const Step *step) {
    glTexParameterfv((GLenum)step->ints[0], (GLenum)step->variant, step->values.f);
    return true;
}
