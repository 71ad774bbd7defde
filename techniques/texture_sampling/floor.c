// A long floor between columns, seen at a low angle.
#include "sampling.h"

// Boards that run away from the eye: the detail that a square footprint loses first.
vec4s floor_board(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    float board = floorf(uv.x * 8), across = uv.x * 8 - board;
    float shade = (0.85f + 0.15f * ga_noise(board, 0, 8)) * (across < 0.25f ? 0.65f : 1);
    return ga_vec4(0.8f * shade, 0.6f * shade, 0.38f * shade, 1);
}

// Red counts the level. Green and blue make a rainbow of it, and carry a checker for scale.
static void paint_levels(Ga *ga, int size) {
    uint8_t(*texels)[4] = ga_alloc(ga, (size_t)size * (size_t)size, sizeof *texels);
    for (int level = 0, side = size; side > 0; level++, side /= 2) {
        for (int i = 0; i < side * side; i++) {
            int square = side < 2 ? 1 : 2 * ((i % side * 2 / side + i / side * 2 / side) % 2);
            float shade = 0.88f + 0.06f * square;
            texels[i][0] = (uint8_t)fminf(RED_PER_LEVEL * level, 255);
            texels[i][1] = (uint8_t)(shade * fmaxf(190 - 35 * fabsf(level - 3.0f), 0));
            texels[i][2] = (uint8_t)(shade * fmaxf(220 - 40 * level, 0));
            texels[i][3] = 255;
        }
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels);
    }
}

static void make_texture(Ga *ga, Floor *floor, Show show) {
    int size = ga_param_int(ga, "size"), anisotropy = ga_param_int(ga, "anisotropy");
    floor->repeats = show == MIPMAPS ? 1 : 0.5f;
    floor->texture = ga_texture(ga, (GaTextureDesc){size, .filter = GL_LINEAR_MIPMAP_LINEAR,
                                                    .texel = show == BOARDS ? floor_board : NULL});
    if (show == MIPMAPS) {
        paint_levels(ga, size);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, ga_param(ga, "bias"));
    } else if (anisotropy > 1 && !ga_mutant(ga, "isotropic")) {
        ga_require(ga, (GaNeeds){.extensions = "GL_EXT_texture_filter_anisotropic"});
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    }
    if (ga_mutant(ga, "no_mipmaps"))
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void floor_setup(Ga *ga, Floor *floor, Show show) {
    floor->camera = ga_camera(
        ga, (GaCameraDesc){.eye = {{0.1f, 1, 0}}, .target = {{0.1f, 0, -4.5f}}, .near = 0.5f});
    GaPlacement ground = {{{0, 0, -9}}, .scale = {{12, 1, 9}}};
    floor->objects[0] = (GaObject){ga_mesh_plane(ga, 1), .model = ga_place(ground)};
    GaMesh *column = ga_mesh_cylinder(ga, 20);
    for (int i = 1; i < FLOOR_OBJECTS; i++) {
        GaPlacement pose = {{{i % 2 ? 2.2f : -2.2f, 0.69f, -3.5f - 1.6f * i}},
                            .scale = {{0.2f, 0.7f, 0.2f}}};
        floor->objects[i] = (GaObject){column, ga_place(pose), .color = {{0.7f, 0.68f, 0.62f}}};
    }
    make_texture(ga, floor, show);
    floor->textured =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "floor.frag"});
    floor->lit =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/lit.frag"});
}

void floor_draw(Ga *ga, const Floor *floor) {
    ga_pass(ga, (GaPass){"columns", .clear = {{0.62f, 0.72f, 0.85f, 1}}, .depth_test = true,
                         .cull = true});
    ga_use(ga, floor->lit);
    ga_uniform_camera(ga, &floor->camera);
    ga_draw_objects(ga, floor->objects + 1, FLOOR_OBJECTS - 1);

    ga_pass(ga, (GaPass){"floor", .keep = true, .depth_test = true});
    ga_use(ga, floor->textured);
    ga_uniform_camera(ga, &floor->camera);
    ga_uniform_texture(ga, "picture", floor->texture);
    ga_uniform_float(ga, "repeats", floor->repeats);
    ga_draw_objects(ga, floor->objects, 1);
}
