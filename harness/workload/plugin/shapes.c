// The basic shapes, most made of parametric surfaces. Vertices on a seam or a pole have exactly
// equal positions, so that the shapes are closed.
#include <glassay/mesh.h>

static void add_surface(GaMesh *mesh, int columns, int rows, GaSurfaceFunction *evaluate,
                        const void *data) {
    uint32_t first = (uint32_t)mesh->vertex_count, stride = (uint32_t)columns + 1;
    for (int y = 0; y <= rows; y++)
        for (int x = 0; x <= columns; x++) {
            vec2s uv = ga_vec2((float)x / columns, (float)y / rows);
            mesh->vertices[mesh->vertex_count] = evaluate(uv, data);
            mesh->vertices[mesh->vertex_count++].uv = uv;
        }
    for (uint32_t y = 0; y < (uint32_t)rows; y++)
        for (uint32_t x = 0; x < (uint32_t)columns; x++) {
            uint32_t a = first + y * stride + x;
            const uint32_t quad[] = {a, a + 1, a + stride + 1, a, a + stride + 1, a + stride};
            for (int i = 0; i < 6; i++)
                mesh->indices[mesh->index_count++] = quad[i];
        }
}

// An empty mesh with capacity for `surface_count` grids.
static GaMesh *allocate_mesh(Ga *ga, int surface_count, int columns, int rows) {
    if (columns < 1 || rows < 1 || (double)surface_count * columns * rows > 1 << 26)
        ga_fail(ga, "a surface of %d by %d quads: the quad count must be from 1 to 2^26", columns,
                rows);
    GaMesh *mesh =
        ga_mesh(ga, surface_count * (columns + 1) * (rows + 1), surface_count * columns * rows * 6);
    mesh->vertex_count = mesh->index_count = 0;
    return mesh;
}

GaMesh *ga_mesh_surface(Ga *ga, int columns, int rows, GaSurfaceFunction *evaluate,
                        const void *data) {
    GaMesh *mesh = allocate_mesh(ga, 1, columns, rows);
    add_surface(mesh, columns, rows, evaluate, data);
    return mesh;
}

// The unit vector +z, rotated about y towards +x.
static vec3s compute_radial_direction(float turns) {
    float angle = 2 * GLM_PIf * (turns - floorf(turns));
    return ga_vec3(sinf(angle), 0, cosf(angle));
}

// A point of a surface of revolution about y. `profile` and `normal` are (radius, height).
static GaVertex revolve_profile(float turns, vec2s profile, vec2s normal) {
    vec3s radial = compute_radial_direction(turns);
    return (GaVertex){.position = {{radial.x * profile.x, profile.y, radial.z * profile.x}},
                      .normal = {{radial.x * normal.x, normal.y, radial.z * normal.x}},
                      .tangent = {radial.z, 0, -radial.x, 1}};
}

typedef struct {
    vec3s center, u, v;
} Face;

static GaVertex evaluate_face(vec2s uv, const void *data) {
    const Face *face = data;
    vec3s offset = glms_vec3_add(glms_vec3_scale(face->u, 2 * uv.x - 1),
                                 glms_vec3_scale(face->v, 2 * uv.y - 1));
    return (GaVertex){.position = glms_vec3_add(face->center, offset),
                      .normal = glms_vec3_cross(face->u, face->v),
                      .tangent = {face->u.x, face->u.y, face->u.z, 1}};
}

GaMesh *ga_mesh_plane(Ga *ga, int cells) {
    return ga_mesh_surface(ga, cells, cells, evaluate_face,
                           &(Face){.u = {{1, 0, 0}}, .v = {{0, 0, -1}}});
}

GaMesh *ga_mesh_box(Ga *ga) {
    static const vec3s axes[6][2] = {{{{0, 0, -1}}, {{0, 1, 0}}}, {{{0, 0, 1}}, {{0, 1, 0}}},
                                     {{{1, 0, 0}}, {{0, 0, -1}}}, {{{1, 0, 0}}, {{0, 0, 1}}},
                                     {{{1, 0, 0}}, {{0, 1, 0}}},  {{{-1, 0, 0}}, {{0, 1, 0}}}};
    GaMesh *mesh = allocate_mesh(ga, 6, 1, 1);
    for (int i = 0; i < 6; i++)
        add_surface(mesh, 1, 1, evaluate_face,
                    &(Face){glms_vec3_cross(axes[i][0], axes[i][1]), axes[i][0], axes[i][1]});
    return mesh;
}

static GaVertex evaluate_sphere(vec2s uv, const void *data) {
    (void)data;
    vec2s point = ga_vec2(sinf(GLM_PIf * fminf(uv.y, 1 - uv.y)), -cosf(GLM_PIf * uv.y));
    return revolve_profile(uv.x, point, point);
}

GaMesh *ga_mesh_sphere(Ga *ga, int segments) {
    return ga_mesh_surface(ga, segments, (segments + 1) / 2, evaluate_sphere, NULL);
}

// `data` is the two ends of a straight profile.
static GaVertex evaluate_cone(vec2s uv, const void *data) {
    const vec2s *ends = data;
    vec2s direction = glms_vec2_normalize(glms_vec2_sub(ends[1], ends[0]));
    return revolve_profile(uv.x, glms_vec2_lerp(ends[0], ends[1], uv.y),
                           ga_vec2(direction.y, -direction.x));
}

GaMesh *ga_mesh_cylinder(Ga *ga, int segments) {
    static const vec2s profile[] = {{{0, -1}}, {{1, -1}}, {{1, 1}}, {{0, 1}}};
    GaMesh *mesh = allocate_mesh(ga, 3, segments, 1);
    for (int i = 0; i < 3; i++)
        add_surface(mesh, segments, 1, evaluate_cone, &profile[i]);
    return mesh;
}

static GaVertex evaluate_torus(vec2s uv, const void *data) {
    float tube_radius = *(const float *)data;
    vec3s direction = compute_radial_direction(uv.y);
    return revolve_profile(uv.x, ga_vec2(1 + tube_radius * direction.z, tube_radius * direction.x),
                           ga_vec2(direction.z, direction.x));
}

GaMesh *ga_mesh_torus(Ga *ga, float tube_radius, int segments) {
    return ga_mesh_surface(ga, segments, (segments + 1) / 2, evaluate_torus, &tube_radius);
}

// Three golden rectangles, one in each plane of the axes. A face is any three corners that are
// neighbours of each other.
GaMesh *ga_mesh_icosahedron(Ga *ga) {
    GaMesh *mesh = ga_mesh(ga, 12, 60);
    vec3s p[12] = {0};
    for (int i = 0; i < 12; i++) {
        p[i].raw[i / 4] = i & 1 ? 0.85065081f : -0.85065081f;
        p[i].raw[(i / 4 + 1) % 3] = i & 2 ? 0.52573111f : -0.52573111f;
        mesh->vertices[i] = (GaVertex){.position = p[i], .normal = p[i]};
    }
    uint32_t *index = mesh->indices;
    for (uint32_t a = 0; a < 12; a++)
        for (uint32_t b = a + 1; b < 12; b++)
            for (uint32_t c = a + 1; c < 12; c++)
                if (glms_vec3_dot(p[a], p[b]) > 0 && glms_vec3_dot(p[b], p[c]) > 0 &&
                    glms_vec3_dot(p[c], p[a]) > 0 &&
                    glms_vec3_dot(p[a], glms_vec3_cross(p[b], p[c])) > 0.1f) {
                    *index++ = a;
                    *index++ = b;
                    *index++ = c;
                }
    return mesh;
}
