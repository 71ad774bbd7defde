// What the drawing and the invariants of texture_sampling share.
#pragma once

#include <glassay/glassay.h>

// In the order of the parameter `show`.
typedef enum { FILTERS, ADDRESS_MODES, TRANSFORMS, ARRAYS, COMPRESSED, MIPMAPS, BOARDS } Show;

enum { MAX_TILES = 12, LAYERS = 4, MAX_LEVELS = 7, FLOOR_OBJECTS = 9, RED_PER_LEVEL = 24 };

// One texture and one way of sampling it. Zero means GL's default, unless noted.
typedef struct {
    GLenum minify, magnify; // default GL_LINEAR
    GLenum wrap[3];
    int size;         // texels a side
    float scale;      // texels a pixel
    float turn, skew; // degrees; how far u moves with v
    float slide;      // along u
    float bias, min_lod, max_lod;
    int base_level, max_level;
    GLenum target, format;
    float layer; // the third coordinate

    // Filled in at set-up.
    GaImage *texels[MAX_LEVELS]; // the levels, or else the layers, as they should be sampled
    mat3s transform;             // from (0..1, 0..1) across the tile to texture coordinates
    GaTexture *texture;
    GaProgram *program;
} Tile;

typedef struct {
    Tile tiles[MAX_TILES];
    int columns, rows;
    int tile_width, tile_height; // with a frame of one pixel
    vec4s border;
} Chart;

typedef struct {
    GaCamera camera;
    GaObject objects[FLOOR_OBJECTS]; // the floor, which is y = 0, comes first
    GaTexture *texture;
    float repeats; // of the texture, per unit
    GaProgram *textured, *lit;
} Floor;

typedef struct {
    Show show;
    Chart chart;
    Floor floor;
} Sampling;

void chart_setup(Ga *ga, Chart *chart, Show show);
void chart_draw(Ga *ga, const Chart *chart);
void floor_setup(Ga *ga, Floor *floor, Show show);
void floor_draw(Ga *ga, const Floor *floor);
vec4s floor_board(vec2s uv, int layer, const void *data);

// Compresses the image into the bound texture, and leaves in it what the blocks decode to.
void upload_compressed(Ga *ga, GaImage *image, GLenum format);

extern const GaInvariant sampling_invariants[];
