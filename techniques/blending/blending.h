// What the drawing and the invariants of blending share.
#pragma once

#include <glassay/glassay.h>

// In the order of the parameter `show`.
typedef enum { EQUATIONS, FACTORS, LOGIC, DISCARD, SORTED, FOG, OPAQUE } Show;

enum { MAX_TILES = 20, MAX_PANES = 64, SOLIDS = 13, HOLES = 4 };

// The state that one tile is drawn with. Each pair is for colour, then for alpha.
typedef struct {
    GLenum equation[2], source[2], destination[2];
    GLenum logic; // if set, it takes the place of blending
} Tile;

typedef struct {
    Tile tiles[MAX_TILES];
    int columns, rows, tile_width, tile_height;
    GaImage *source, *second, *backdrop; // a tile of each, in whole levels
    GaTexture *source_texture, *second_texture, *backdrop_texture;
    vec4s constant;
    GaTarget *blended;
    GaProgram *paint, *present;
} Chart;

typedef struct {
    GaCamera camera;
    GaObject objects[SOLIDS + MAX_PANES]; // the panes come after the solids
    int pane_count;
    vec4s sky;
    GaProgram *lit, *overlay;
} Scene;

typedef struct {
    Show show;
    Chart chart;
    Scene scene;
} Blending;

void chart_setup(Ga *ga, Chart *chart, Show show);
void chart_draw(Ga *ga, const Chart *chart);
void scene_setup(Ga *ga, Scene *scene, Show show);
void scene_draw(Ga *ga, const Scene *scene, Show show);

extern const GaInvariant blending_invariants[];
