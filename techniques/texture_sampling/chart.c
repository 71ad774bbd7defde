// The charts: a house, sampled in another way in each tile. Tiles are in reading order.
#include "sampling.h"

// Magnified, then minified without mipmaps; the four mipmap filters; the limits on the level.
static const Tile filters[] = {
    {GL_LINEAR, GL_NEAREST, .size = 16, .scale = 0.25f},
    {GL_NEAREST, GL_LINEAR, .size = 16, .scale = 0.25f},
    {GL_NEAREST, .size = 64, .scale = 2.5f},
    {GL_LINEAR, GL_NEAREST, .size = 64, .scale = 2.5f},
    {GL_NEAREST_MIPMAP_NEAREST, .size = 64, .scale = 2.5f},
    {GL_LINEAR_MIPMAP_NEAREST, .size = 64, .scale = 3.5f},
    {GL_NEAREST_MIPMAP_LINEAR, .size = 64, .scale = 2.5f},
    {GL_LINEAR_MIPMAP_LINEAR, .size = 64, .scale = 3.5f},
    {GL_LINEAR_MIPMAP_LINEAR, .size = 64, .scale = 1, .bias = 2.5f},
    {GL_LINEAR_MIPMAP_LINEAR, .size = 64, .scale = 1, .min_lod = 2, .max_lod = 3},
    {GL_LINEAR_MIPMAP_LINEAR, .size = 64, .scale = 4, .max_lod = 0.75f},
    {GL_LINEAR_MIPMAP_LINEAR, .size = 64, .scale = 4, .base_level = 1, .max_level = 2},
};

// A column for each mode. The rows are nearest, linear, and with another mode upwards.
static Tile address_tile(int i) {
    static const GLenum modes[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE,
                                   GL_CLAMP_TO_BORDER};
    GLenum filter = i < 4 ? GL_NEAREST : GL_LINEAR;
    return (Tile){
        filter, filter, {modes[i % 4], modes[(i + i / 8) % 4]}, .size = 16, .scale = 0.5f};
}

// The rows slide and scale, turn, and shear.
static Tile transform_tile(int i) {
    float step = i % 4;
    if (i < 4)
        return (Tile){.size = 32, .scale = 0.3f + 0.2f * step, .slide = 0.15f * step};
    return (Tile){.size = 32,
                  .scale = 0.5f,
                  .turn = i < 8 ? 20 + 50 * step : 0,
                  .skew = i < 8 ? 0 : 0.4f * step - 0.6f};
}

// An array's layer is rounded and clamped. A volume, in the last row, filters and wraps instead.
static Tile array_tile(int i) {
    static const float layers[] = {0, 1, 2, 3, -2, 1.4f, 1.6f, 9, 0.125f, 0.25f, 0.7f, 1.3f};
    return (Tile){.wrap = {GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT},
                  .size = 32,
                  .scale = 0.4f,
                  .target = i < 8 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_3D,
                  .layer = layers[i]};
}

// The original, then BC1 to BC5.
static Tile compressed_tile(int i) {
    static const GLenum formats[] = {GL_RGBA8,
                                     GL_COMPRESSED_RGB_S3TC_DXT1_EXT,
                                     GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
                                     GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
                                     GL_COMPRESSED_RED_RGTC1,
                                     GL_COMPRESSED_RG_RGTC2};
    return (Tile){GL_NEAREST, GL_NEAREST, .size = 32, .scale = 0.25f, .format = formats[i]};
}

// It has no symmetry, so any flip or turn shows.
static vec3s house(float u, float v) {
    if (hypotf(u - 0.78f, v - 0.78f) < 0.14f)
        return ga_vec3(1, 0.85f, 0.2f);
    if (v > 0.5f && v < 0.8f - fabsf(u - 0.38f))
        return ga_vec3(0.75f, 0.15f, 0.1f);
    if (u > 0.25f && u < 0.38f && v > 0.19f && v < 0.44f)
        return ga_vec3(0.25f, 0.12f, 0.05f);
    if (u > 0.13f && u < 0.63f && v > 0.19f && v < 0.5f)
        return ga_vec3(0.95f, 0.9f, 0.8f);
    if (v < 0.22f + 0.2f * u * u)
        return ga_vec3(0.15f + 0.3f * u, 0.4f + v, 0.15f);
    return ga_vec3(0.75f - 0.55f * v, 0.9f - 0.4f * v, 0.95f - 0.25f * u);
}

// Each level or layer after the first has its own tint. With `fade`, alpha falls to the left.
static GaImage *paint(Ga *ga, int size, int index, bool fade) {
    GaImage *image = ga_image(ga, size, size);
    for (int y = 0, i = 0; y < size; y++)
        for (int x = 0; x < size; x++, i++) {
            float u = (x + 0.5f) / size, v = (y + 0.5f) / size;
            vec3s color =
                glms_vec3_lerp(house(u, v), ga_hue(0.3f * (index - 1), 1), index ? 0.4f : 0);
            vec4s exact = glms_vec4(color, fade ? 0.3f + 0.7f * u : 1);
            for (int c = 0; c < 4; c++)
                image->pixels[i].raw[c] = roundf(exact.raw[c] * 255) / 255;
        }
    return image;
}

static void fill_texture(Ga *ga, Tile *tile) {
    int size = tile->size;
    tile->texture = ga_texture(
        ga, (GaTextureDesc){size, .layers = tile->target ? LAYERS : 1, .target = tile->target});
    if (tile->target) {
        for (int layer = 0; layer < LAYERS; layer++) {
            tile->texels[layer] = paint(ga, size, layer, false);
            glTexSubImage3D(tile->target, 0, 0, 0, layer, size, size, 1, GL_RGBA, GL_FLOAT,
                            tile->texels[layer]->pixels);
        }
    } else if (tile->format && tile->format != GL_RGBA8) {
        tile->texels[0] = paint(ga, size, 0, true);
        upload_compressed(ga, tile->texels[0], tile->format);
    } else {
        for (int level = 0; size >> level; level++) {
            tile->texels[level] = paint(ga, size >> level, level, false);
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, size >> level, size >> level, 0, GL_RGBA,
                         GL_FLOAT, tile->texels[level]->pixels);
        }
    }
}

static void set_sampling(Ga *ga, const Tile *tile, vec4s border) {
    static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    GLenum target = tile->texture->target;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)tile->minify);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, (GLint)tile->magnify);
    for (int axis = 0; axis < (ga_mutant(ga, "wrap_s_only") ? 1 : 3); axis++)
        if (tile->wrap[axis])
            glTexParameteri(target, axes[axis], (GLint)tile->wrap[axis]);
    glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, border.raw);
    glTexParameterf(target, GL_TEXTURE_LOD_BIAS, tile->bias);
    if (tile->max_lod != 0) {
        glTexParameterf(target, GL_TEXTURE_MIN_LOD, tile->min_lod);
        glTexParameterf(target, GL_TEXTURE_MAX_LOD, tile->max_lod);
    }
    if (tile->max_level) {
        glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, tile->base_level);
        glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, tile->max_level);
    }
}

// Read upwards: centre the tile, scale, shear and turn it, and move it onto the texture. The 0.3
// texels keep pixel centres off texel edges, where the nearest texel is a toss-up.
static mat3s texture_matrix(Ga *ga, const Chart *chart, const Tile *tile) {
    float centre = 0.5f + (ga_mutant(ga, "half_texel") ? 0.8f : 0.3f) / tile->size;
    vec2s span = ga_vec2(chart->tile_width - 2, chart->tile_height - 2);
    mat3s shear = GLMS_MAT3_IDENTITY, turn = glms_rotate2d_make(glm_rad(tile->turn));
    shear.m10 = tile->skew;
    mat3s matrix = glms_translate2d_make(ga_vec2(centre + tile->slide, centre));
    matrix = glms_mat3_mul(matrix, ga_mutant(ga, "transposed") ? glms_mat3_transpose(turn) : turn);
    matrix = glms_mat3_mul(matrix, shear);
    matrix = glms_scale2d(matrix, glms_vec2_scale(span, tile->scale / tile->size));
    return glms_translate2d(matrix, ga_vec2(-0.5f, -0.5f));
}

void chart_setup(Ga *ga, Chart *chart, Show show) {
    if (show == COMPRESSED)
        ga_require(ga, (GaNeeds){.extensions = "GL_EXT_texture_compression_s3tc"});
    chart->columns = show == COMPRESSED ? 3 : 4;
    chart->rows = show == COMPRESSED ? 2 : 3;
    chart->tile_width = (int)fmaxf((float)ga_width(ga) / chart->columns, 3);
    chart->tile_height = (int)fmaxf((float)ga_height(ga) / chart->rows, 3);
    chart->border = ga_vec4(0.6f, 0.2f, 0.4f, 1);
    for (int i = 0; i < chart->columns * chart->rows; i++) {
        Tile *tile = &chart->tiles[i];
        *tile = show == FILTERS         ? filters[i]
                : show == ADDRESS_MODES ? address_tile(i)
                : show == TRANSFORMS    ? transform_tile(i)
                : show == ARRAYS        ? array_tile(i)
                                        : compressed_tile(i);
        tile->minify = tile->minify ? tile->minify : GL_LINEAR;
        tile->magnify = tile->magnify ? tile->magnify : GL_LINEAR;
        tile->transform = texture_matrix(ga, chart, tile);
        fill_texture(ga, tile);
        set_sampling(ga, tile, chart->border);
        const char *defines = tile->target == GL_TEXTURE_3D ? "LAYERED=sampler3D"
                              : tile->target                ? "LAYERED=sampler2DArray"
                                                            : NULL;
        tile->program =
            i > 0 && tile[-1].target == tile->target
                ? tile[-1].program
                : ga_program(ga, (GaProgramDesc){.fragment = "tile.frag", .defines = defines});
    }
}

void chart_draw(Ga *ga, const Chart *chart) {
    ga_pass(ga, (GaPass){"chart", .clear = {{0.12f, 0.12f, 0.12f, 1}}});
    for (int i = 0; i < chart->columns * chart->rows; i++) {
        const Tile *tile = &chart->tiles[i];
        glViewport(i % chart->columns * chart->tile_width + 1,
                   (chart->rows - 1 - i / chart->columns) * chart->tile_height + 1,
                   chart->tile_width - 2, chart->tile_height - 2);
        ga_use(ga, tile->program);
        ga_uniform_texture(ga, "picture", tile->texture);
        ga_uniform_mat3(ga, "transform", tile->transform);
        ga_uniform_float(ga, "layer", tile->layer);
        ga_uniform_float(ga, "lod", log2f(tile->scale));
        ga_draw_fullscreen(ga);
    }
}
