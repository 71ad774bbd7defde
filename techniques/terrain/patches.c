// Which patches to draw. Both methods start from the coarsest level and refine. In geomipmapping
// (de Boer, 2000) a patch keeps its size and gets twice the vertices along each side. In a quadtree
// it keeps its number of vertices and splits into four.
#include <string.h>

#include "terrain.h"

enum { TILES = 8, NODE_QUADS = 8 };

static int patch_size(const Terrain *t, int level) {
    return t->quadtree ? t->block << level : t->block;
}

static Bounds *bounds_of(const Terrain *t, Patch p) {
    return &t->bounds[p.level][p.z / p.size * (t->cells / p.size) + p.x / p.size];
}

typedef struct {
    int x, z;
} Cell;

// As in patch.vert: on a stitched edge, every other vertex falls back onto the one before it.
static Cell stitch(Patch p, int x, int z) {
    int coarse = ~(1 << p.level);
    bool along_z = (x == p.x && p.stitched & 1) || (x == p.x + p.size && p.stitched & 2);
    bool along_x = (z == p.z && p.stitched & 4) || (z == p.z + p.size && p.stitched & 8);
    return (Cell){along_x ? x & coarse : x, along_z ? z & coarse : z};
}

static int twice_area(Cell a, Cell b, Cell c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

// The most that a sample under the triangle lies above or below it.
static float triangle_error(const Terrain *t, Cell a, Cell b, Cell c) {
    int area = twice_area(a, b, c);
    if (area <= 0)
        return 0;
    vec3s h = glms_vec3_divs(ga_vec3(terrain_height(t, a.x, a.z), terrain_height(t, b.x, b.z),
                                     terrain_height(t, c.x, c.z)),
                             area);
    Cell low = {glm_min(a.x, glm_min(b.x, c.x)), glm_min(a.z, glm_min(b.z, c.z))};
    Cell high = {glm_max(a.x, glm_max(b.x, c.x)), glm_max(a.z, glm_max(b.z, c.z))};
    float error = 0;
    for (Cell p = low; p.z <= high.z; p.z++)
        for (p.x = low.x; p.x <= high.x; p.x++) {
            int u = twice_area(p, b, c), v = twice_area(a, p, c), w = area - u - v;
            if (u >= 0 && v >= 0 && w >= 0)
                error = glm_max(error,
                                fabsf(u * h.x + v * h.y + w * h.z - terrain_height(t, p.x, p.z)));
        }
    return error;
}

static float quad_error(const Terrain *t, Patch p, int x, int z) {
    int step = 1 << p.level;
    int edges = (x == p.x) | (x + step == p.x + p.size) << 1 | (z == p.z) << 2 |
                (z + step == p.z + p.size) << 3;
    float error = 0;
    if (p.level == 0 && edges == 0)
        return 0;
    // Every subset of the patch's edges that this quad touches.
    for (p.stitched = edges;; p.stitched = (p.stitched - 1) & edges) {
        Cell first = stitch(p, x, z), last = stitch(p, x + step, z + step);
        error = glm_max(error, triangle_error(t, first, stitch(p, x, z + step), last));
        error = glm_max(error, triangle_error(t, first, last, stitch(p, x + step, z)));
        if (p.stitched == 0)
            return error;
    }
}

static Bounds measure(const Terrain *t, Patch p) {
    Bounds b = {INFINITY, -INFINITY, 0};
    for (int z = p.z; z <= p.z + p.size; z++)
        for (int x = p.x; x <= p.x + p.size; x++) {
            b.low = glm_min(b.low, terrain_height(t, x, z));
            b.high = glm_max(b.high, terrain_height(t, x, z));
        }
    for (int z = p.z; z < p.z + p.size; z += 1 << p.level)
        for (int x = p.x; x < p.x + p.size; x += 1 << p.level)
            b.error = glm_max(b.error, quad_error(t, p, x, z));
    return b;
}

void patches_measure(Ga *ga, Terrain *t) {
    t->quadtree = ga_param_is(ga, "lod", "quadtree");
    t->block = t->quadtree ? NODE_QUADS : t->cells / TILES;
    t->blocks = t->cells / t->block;
    t->levels = ga_alloc(ga, (size_t)t->blocks * (size_t)t->blocks, 1);
    t->patches = ga_alloc(ga, (size_t)t->blocks * (size_t)t->blocks, sizeof(Patch));
    if (ga_param_is(ga, "lod", "none"))
        return;
    // A patch keeps at least two quads a side, or it could not be stitched.
    t->top = ilogb(t->quadtree ? t->blocks : t->block / 2);
    for (int level = 0; level <= t->top; level++) {
        int size = patch_size(t, level), across = t->cells / size;
        t->bounds[level] = ga_alloc(ga, (size_t)across * (size_t)across, sizeof(Bounds));
        for (int i = 0; i < across * across; i++) {
            Patch p = {i % across * size, i / across * size, size, .level = level};
            *bounds_of(t, p) = measure(t, p);
            if (ga_mutant(ga, "first_quad"))
                bounds_of(t, p)->error = quad_error(t, p, p.x, p.z);
        }
    }
}

// A length e at a distance d covers e f / d pixels in the middle of the picture, for a focal length
// of f pixels, and at most 1 / cos² as much at an angle to the axis.
static float pixels_per_radian(const GaCamera *camera) {
    float x = 1 / camera->projection.m00, y = 1 / camera->projection.m11;
    return camera->height / (2 * y) * (1 + x * x + y * y);
}

static bool too_coarse(const Terrain *t, Patch p, float angle) {
    const Bounds *b = bounds_of(t, p);
    vec3s eye = t->stage.camera.eye, low = terrain_point(t, p.x, p.z, b->low);
    vec3s high = terrain_point(t, p.x + p.size, p.z + p.size, b->high);
    return b->error >
           angle * glms_vec3_distance(eye, glms_vec3_minv(glms_vec3_maxv(eye, low), high));
}

// The block beside a patch, `along` one of its sides. Beyond the terrain it has the patch's level.
static Patch beside(const Terrain *t, Patch p, int side, int along) {
    int across = side % 2 ? p.size : -t->block;
    int x = p.x + (side < 2 ? across : along), z = p.z + (side < 2 ? along : across);
    bool inside = x >= 0 && z >= 0 && x < t->cells && z < t->cells;
    return (Patch){x, z, t->block,
                   .level = inside ? t->levels[z / t->block * t->blocks + x / t->block] : p.level};
}

// Sets the patch's stitches, and returns the finest level that touches it.
static int meet_neighbours(const Terrain *t, Patch *p) {
    int finest = p->level;
    for (int side = 0; side < 4; side++)
        for (int along = 0; along < p->size; along += t->block) {
            int level = beside(t, *p, side, along).level;
            p->stitched |= (level > p->level) << side;
            finest = level < finest ? level : finest;
        }
    return finest;
}

// A patch of level 0 is exact until it is stitched, and cannot be refined. So where its stitches
// would err too much, its neighbour must come down to level 0 too.
static bool spoils_finest(const Terrain *t, Patch p, float angle) {
    for (int side = 0; side < 4 && p.level == 1; side++)
        for (int along = 0; along < p.size; along += t->block) {
            Patch next = beside(t, p, side, along);
            if (next.level == 0 && too_coarse(t, next, angle))
                return true;
        }
    return false;
}

static void refine(Terrain *t, Patch p) {
    for (int z = p.z; z < p.z + p.size; z += t->block)
        memset(&t->levels[z / t->block * t->blocks + p.x / t->block], p.level - 1,
               (size_t)(p.size / t->block));
}

// Refines each patch that errs by more than `angle`, or is two levels from a neighbour. Returns
// whether there was none, and `patches` then lists them all.
static bool settle(Terrain *t, float angle) {
    bool settled = true;
    t->patch_count = 0;
    for (int i = 0; i < t->blocks * t->blocks; i++) {
        Patch p = {i % t->blocks * t->block, i / t->blocks * t->block, patch_size(t, t->levels[i]),
                   .level = t->levels[i]};
        if ((p.x | p.z) & (p.size - 1))
            continue; // not its patch's first block
        bool abrupt = meet_neighbours(t, &p) < p.level - 1;
        if (p.level > 0 && (abrupt || too_coarse(t, p, angle) || spoils_finest(t, p, angle))) {
            refine(t, p);
            settled = false;
        }
        t->patches[t->patch_count++] = p;
    }
    return settled;
}

void patches_choose(Ga *ga, Terrain *t) {
    float angle = ga_param(ga, "error") / pixels_per_radian(&t->stage.camera);
    memset(t->levels, t->top, (size_t)t->blocks * (size_t)t->blocks);
    while (!settle(t, angle))
        continue;
}
