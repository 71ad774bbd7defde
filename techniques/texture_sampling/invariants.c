// A texture unit in C, after "Texture Minification" in the specification, and the floor by rays.
#include "sampling.h"

// The texel that a whole coordinate stands for, or -1 for the border.
static int address(int i, int size, GLenum mode) {
    if (mode == GL_CLAMP_TO_EDGE)
        return i < 0 ? 0 : i < size ? i : size - 1;
    if (mode == GL_CLAMP_TO_BORDER)
        return i >= 0 && i < size ? i : -1;
    int period = mode == GL_MIRRORED_REPEAT ? 2 * size : size;
    i = (i % period + period) % period;
    return i < size ? i : period - 1 - i;
}

typedef struct {
    const Tile *tile;
    vec4s border;
    vec2s uv;
    bool open; // it came so near a texel's edge that either texel may be the nearest
} Lookup;

static vec4s texel(const Lookup *lookup, const GaImage *image, int x, int y) {
    x = address(x, image->width, lookup->tile->wrap[0]);
    y = address(y, image->height, lookup->tile->wrap[1]);
    return x < 0 || y < 0 ? lookup->border : ga_pixel(image, x, y);
}

static vec4s filter_image(Lookup *lookup, int index, GLenum filter) {
    const GaImage *image = lookup->tile->texels[index];
    float u = lookup->uv.x * image->width, v = lookup->uv.y * image->height;
    if (filter == GL_NEAREST || filter == GL_NEAREST_MIPMAP_NEAREST ||
        filter == GL_NEAREST_MIPMAP_LINEAR) {
        lookup->open |= fminf(fabsf(u - roundf(u)), fabsf(v - roundf(v))) < 1 / 128.0f;
        return texel(lookup, image, (int)floorf(u), (int)floorf(v));
    }
    vec4s sum = {0};
    for (int i = 0; i < 4; i++) {
        int x = (int)floorf(u - 0.5f) + i % 2, y = (int)floorf(v - 0.5f) + i / 2;
        float weight = (1 - fabsf(x + 0.5f - u)) * (1 - fabsf(y + 0.5f - v));
        sum = glms_vec4_muladds(texel(lookup, image, x, y), weight, sum);
    }
    return sum;
}

static vec4s filter_levels(Lookup *lookup) {
    const Tile *tile = lookup->tile;
    GLenum filter = tile->minify;
    float lod = log2f(tile->scale) + tile->bias;
    if (tile->max_lod != 0)
        lod = glm_clamp(lod, tile->min_lod, tile->max_lod);
    if (lod <= 0 || filter == GL_NEAREST || filter == GL_LINEAR)
        return filter_image(lookup, tile->base_level, lod <= 0 ? tile->magnify : filter);
    float level =
        fminf(tile->base_level + lod, tile->max_level ? tile->max_level : log2f(tile->size));
    if (filter == GL_NEAREST_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_NEAREST)
        return filter_image(lookup, (int)lrintf(level), filter);
    return glms_vec4_lerp(filter_image(lookup, (int)floorf(level), filter),
                          filter_image(lookup, (int)ceilf(level), filter), level - floorf(level));
}

static vec4s look_up(Lookup *lookup) {
    const Tile *tile = lookup->tile;
    if (!tile->target)
        return filter_levels(lookup);
    if (tile->target == GL_TEXTURE_2D_ARRAY)
        return filter_image(lookup, (int)lrintf(glm_clamp(tile->layer, 0, LAYERS - 1)), GL_LINEAR);
    float slice = tile->layer * LAYERS - 0.5f;
    int below = (int)floorf(slice);
    return glms_vec4_lerp(
        filter_image(lookup, address(below, LAYERS, tile->wrap[2]), GL_LINEAR),
        filter_image(lookup, address(below + 1, LAYERS, tile->wrap[2]), GL_LINEAR), slice - below);
}

static bool predict_tile(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    (void)ga;
    const Chart *chart = data;
    int column = x / chart->tile_width, row = chart->rows - 1 - y / chart->tile_height;
    float right = x % chart->tile_width + 0.5f - chart->tile_width / 2.0f,
          up = y % chart->tile_height + 0.5f - chart->tile_height / 2.0f;
    if (column >= chart->columns || row < 0 || 2 * fabsf(right) > chart->tile_width - 2 ||
        2 * fabsf(up) > chart->tile_height - 2)
        return false;
    const Tile *tile = &chart->tiles[row * chart->columns + column];
    right += tile->skew * up;
    float c = tile->scale * cosf(glm_rad(tile->turn)), s = tile->scale * sinf(glm_rad(tile->turn));
    Lookup lookup = {tile, chart->border,
                     .uv = {{0.5f + (c * right - s * up + 0.3f) / tile->size + tile->slide,
                             0.5f + (s * right + c * up + 0.3f) / tile->size}}};
    vec4s color = look_up(&lookup);
    *expected = glms_vec4(glms_vec3_scale(glms_vec3(color), color.w), 1);
    return !lookup.open;
}

static void equals_sampler(Ga *ga) {
    const Sampling *s = ga_state(ga);
    // Weights have 8 bits, and each of three interpolations may round to a level. S3TC gives no
    // precision for the steps between end points, and hardware is off by up to 3% of the span.
    if (s->show < MIPMAPS)
        ga_expect_predicted(ga, "tiles and the CPU", ga_picture(ga),
                            (GaPrediction){predict_tile, &s->chart, .step = 3,
                                           .levels = s->show == COMPRESSED ? 8 : 3.5f});
}

static vec2s floor_uv(const Floor *floor, float x, float y) {
    GaRay ray = ga_camera_ray(&floor->camera, x, y);
    vec3s point = glms_vec3_muladds(ray.direction, -ray.origin.y / ray.direction.y, ray.origin);
    return glms_vec2_scale(ga_vec2(point.x, point.z), floor->repeats);
}

static bool shows_floor(const Floor *floor, const GaRayScene *scene, int x, int y) {
    GaHit hit;
    return ga_hit_at_pixel(scene, &floor->camera, x, y, &hit) && hit.object == 0;
}

// The most texels that u, and that v, move for a step of one pixel in x or y.
static vec2s texel_rates(const Floor *floor, float x, float y) {
    vec2s across = glms_vec2_sub(floor_uv(floor, x + 0.5f, y), floor_uv(floor, x - 0.5f, y));
    vec2s up = glms_vec2_sub(floor_uv(floor, x, y + 0.5f), floor_uv(floor, x, y - 0.5f));
    return glms_vec2_scale(
        ga_vec2(fmaxf(fabsf(across.x), fabsf(up.x)), fmaxf(fabsf(across.y), fabsf(up.y))),
        floor->texture->width);
}

// GL lets the scale factor lie anywhere from the larger rate to the sum of both. Derivatives are
// differences within 2 by 2 pixels, so the rates are taken a pixel nearer and a pixel farther.
static bool predict_level(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Floor *floor = &((const Sampling *)ga_state(ga))->floor;
    if (!shows_floor(floor, data, x, y))
        return false;
    vec2s near = texel_rates(floor, x + 0.5f, y - 0.5f),
          far = texel_rates(floor, x + 0.5f, y + 1.5f);
    float bias = ga_param(ga, "bias"), last = floorf(log2f(floor->texture->width));
    float least = glm_clamp(log2f(fmaxf(near.x, near.y)) + bias, 0, last),
          most = glm_clamp(log2f(far.x + far.y) + bias, 0, last);
    *expected = ga_pixel(ga_picture(ga), x, y);
    expected->x =
        fminf(glm_clamp(expected->x * 255, least * RED_PER_LEVEL, most * RED_PER_LEVEL) / 255, 1);
    return most * RED_PER_LEVEL < 255 - RED_PER_LEVEL; // beyond that, red has run out
}

static void predicted_level(Ga *ga) {
    const Sampling *s = ga_state(ga);
    if (s->show != MIPMAPS)
        return;
    // A fifth of a mip level, as drivers approximate the logarithm and shorten the blend.
    ga_expect_predicted(ga, "red and the bounds on the level", ga_picture(ga),
                        (GaPrediction){predict_level,
                                       ga_ray_scene(ga, s->floor.objects, FLOOR_OBJECTS), .step = 7,
                                       .levels = RED_PER_LEVEL / 5.0f});
}

// Red on the far half of the floor, against the boards' mean over each pixel's true footprint.
// Returns the mean error and its root mean square, in levels.
static vec2s board_error(Ga *ga, const GaImage *picture) {
    const Floor *floor = &((const Sampling *)ga_state(ga))->floor;
    const GaRayScene *scene = ga_ray_scene(ga, floor->objects, FLOOR_OBJECTS);
    float sum = 0, squares = 0, count = 0;
    for (int y = picture->height / 2; y < picture->height; y += 1 + picture->height / 80)
        for (int x = picture->width / 3; x < picture->width * 2 / 3;
             x += 1 + picture->width / 160) {
            if (!shows_floor(floor, scene, x, y))
                continue;
            float error = ga_pixel(picture, x, y).x;
            for (int i = 0; i < 13; i++) { // a Fibonacci lattice
                vec2s uv = floor_uv(floor, x + (i + 0.5f) / 13, y + (i * 8 % 13 + 0.5f) / 13);
                error -= floor_board(ga_vec2(uv.x - floorf(uv.x), 0), 0, NULL).x / 13;
            }
            sum += error, squares += error * error, count++;
        }
    return ga_vec2(255 * sum / count, 255 * sqrtf(squares / count));
}

static void keeps_brightness(Ga *ga) {
    // Each generated level, and the filter, may round down.
    if (ga_param_is(ga, "show", "boards"))
        ga_expect_near(ga, "mean error in levels", board_error(ga, ga_picture(ga)).x, 0, 3);
}

// The method is the driver's choice, so only a clear gain is asked for.
static void anisotropy_sharpens(Ga *ga) {
    if (ga_param_is(ga, "show", "boards") && ga_param_int(ga, "anisotropy") >= 4)
        ga_expect_at_most(ga, "error as a share of the trilinear error",
                          board_error(ga, ga_picture(ga)).y /
                              board_error(ga, ga_picture(ga_variant(ga, "anisotropy=1"))).y,
                          0.85);
}

const GaInvariant sampling_invariants[] = {
    {"equals_sampler", equals_sampler, "Each tile equals the specification's look-up on the CPU"},
    {"predicted_level", predicted_level,
     "The coloured mip chain shows a level within GL's bounds for each pixel's footprint"},
    {"keeps_brightness", keeps_brightness, "Generated mipmaps keep the far floor's true mean"},
    {"anisotropy_sharpens", anisotropy_sharpens,
     "Anisotropic filtering is nearer to the supersampled floor than trilinear filtering"},
    {0},
};
