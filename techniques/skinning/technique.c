// A dancing cactus. Its bones form a tree, and each has key frames of Euler angles. These become
// quaternions, because spherical interpolation (slerp) between two of those turns about one axis at
// an even speed, which interpolating the angles does not. A bone's matrix is its parent's times its
// own turn. Times the inverse of its bind pose, that takes the mesh from where it was modelled to
// where the bone is now, and the vertex shader blends a few such matrices.
//
// In the bind pose every matrix is the identity and the weights sum to one, so nothing moves.
#include "skinning.h"

// The root's yaw runs on to 340, which is 20 degrees short of a full turn.
const Bone skeleton[BONES] = {
    {-1, {{0, 0.3f, 0}}, {{{0}}, {{35, 0, 8}}, {{340, 0, -8}}, {{-30, 6, 0}}}},
    {0, {{0, 1, 0}}, {{{0}}, {{0, 10, 18}}, {{0, -10, -22}}, {{20, 25, 0}}}},
    {1, {{0, 1.6f, 0}}, {{{0}}, {{0, 0, -30}}, {{30, 10, -20}}, {{0, -30, 25}}}},
    {2, {{0, 2.2f, 0}}, {{{0}}, {{0, 20, -35}}, {{0, 0, 45}}, {{0, -20, 30}}}},
    {1, {{0.25f, 1.3f, 0}}, {{{0}}, {{-20, 0, 20}}, {{10, 0, -25}}, {{-40, 20, 0}}}},
    {4, {{0.7f, 1.3f, 0}}, {{{0}}, {{0, 0, 75}}, {{0, 60, -40}}, {{-50, 0, 60}}}},
    {2, {{-0.25f, 1.8f, 0}}, {{{0}}, {{15, 0, 25}}, {{-20, 0, -10}}, {{30, 0, 20}}}},
    {6, {{-0.6f, 1.8f, 0}}, {{{0}}, {{0, 0, -60}}, {{0, 30, 50}}, {{20, 0, -70}}}},
    {7, {{-0.95f, 1.8f, 0}}, {{{0}}, {{0, 0, -40}}, {{30, 0, 30}}, {{0, 0, -30}}}},
};

// A straight, ribbed tube with a round end, over a chain of bones.
typedef struct {
    vec3s base, direction;
    float length, radius;
    int first_bone, last_bone;
} Limb;

static const Limb limbs[] = {{{{0, 0.3f, 0}}, {{0, 1, 0}}, 2.5f, 0.28f, 0, 3},
                             {{{0, 1.3f, 0}}, {{1, 0, 0}}, 1.35f, 0.17f, 4, 5},
                             {{{0, 1.8f, 0}}, {{-1, 0, 0}}, 1.35f, 0.15f, 6, 8}};

// The last quarter of v is the dome.
static GaVertex on_limb(vec2s uv, const void *data) {
    const Limb *limb = data;
    float turn = 2 * GLM_PIf * (uv.x - floorf(uv.x)), dome = fmaxf(4 * uv.y - 3, 0) * GLM_PI_2f;
    vec3s side = glms_vec3_cross(limb->direction, GLMS_ZUP);
    vec3s out = glms_vec3_muladds(side, sinf(turn), ga_vec3(0, 0, cosf(turn)));
    vec3s normal = glms_vec3_muladds(limb->direction, sinf(dome), glms_vec3_scale(out, cosf(dome)));
    float along = (limb->length - limb->radius) * fminf(uv.y / 0.75f, 1);
    vec3s axis = glms_vec3_muladds(limb->direction, along, limb->base);
    vec3s rib =
        glms_vec3_scale(glms_vec3_cross(limb->direction, out), 0.5f * sinf(6 * turn) * cosf(dome));
    float radius = limb->radius * (1 + 0.08f * cosf(6 * turn) * cosf(dome));
    return (GaVertex){.position = glms_vec3_muladds(normal, radius, axis),
                      .normal = glms_vec3_normalize(glms_vec3_add(normal, rib))};
}

// Around each joint, the weight passes smoothly from the bones before it to the bone after.
static Skin weigh(const Limb *limb, vec3s position) {
    int root = skeleton[limb->first_bone].parent < 0 ? 0 : skeleton[limb->first_bone].parent;
    Skin skin = {.bones = {root}, .weights = {1}};
    for (int bone = limb->first_bone + (root == limb->first_bone), slot = 1;
         bone <= limb->last_bone; bone++, slot++) {
        float past = glms_vec3_dot(glms_vec3_sub(position, skeleton[bone].joint), limb->direction);
        float share = glm_smoothstep(-0.3f, 0.3f, past);
        for (int i = 0; i < slot; i++)
            skin.weights[i] *= 1 - share;
        skin.bones[slot] = bone;
        skin.weights[slot] = share;
    }
    return skin;
}

static GaMesh *build_figure(Ga *ga, Skinning *s, int segments) {
    int vertices = (segments + 1) * (segments + 1), indices = 6 * segments * segments;
    GaMesh *mesh = ga_mesh(ga, GA_COUNT(limbs) * vertices, GA_COUNT(limbs) * indices);
    s->skins = ga_alloc(ga, (size_t)mesh->vertex_count, sizeof(Skin));
    for (int l = 0; l < GA_COUNT(limbs); l++) {
        const GaMesh *part = ga_mesh_surface(ga, segments, segments, on_limb, &limbs[l]);
        for (int i = 0; i < vertices; i++) {
            mesh->vertices[l * vertices + i] = part->vertices[i];
            s->skins[l * vertices + i] = weigh(&limbs[l], part->vertices[i].position);
        }
        for (int i = 0; i < indices; i++)
            mesh->indices[l * indices + i] = (uint32_t)(l * vertices) + part->indices[i];
    }
    return mesh;
}

static void setup(Ga *ga) {
    Skinning *s = ga_state(ga);
    s->stage = ga_stage(ga, (GaCameraDesc){.eye = {{0.9f, 2.1f, 4}}, .target = {{0, 1.4f, 0}}});
    s->pot = (GaObject){ga_mesh_cylinder(ga, 24),
                        ga_place((GaPlacement){{{0, 0.21f, 0}}, .scale = {{0.5f, 0.2f, 0.5f}}}),
                        .color = {{0.55f, 0.16f, 0.06f}}};
    s->figure = (GaObject){build_figure(ga, s, ga_param_int(ga, "segments")), GLMS_MAT4_IDENTITY,
                           .color = {{0.1f, 0.45f, 0.12f}}};
    ga_mesh_bind(ga, s->figure.mesh);
    ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)s->figure.mesh->vertex_count * sizeof(Skin), s->skins,
              GL_STATIC_DRAW);
    ga_attribute((GaAttribute){4, INFLUENCES, sizeof(Skin), .offset = offsetof(Skin, bones)});
    ga_attribute((GaAttribute){5, INFLUENCES, sizeof(Skin), .offset = offsetof(Skin, weights)});
    s->program = ga_program(ga, (GaProgramDesc){"skin.vert", .fragment = "glassay/surface.frag",
                                                .defines = ga_format(ga, "BONES=%d", BONES),
                                                .feedback = GA_SURFACE_FEEDBACK});
}

// Roll about z, then pitch about x, then yaw about y: the product of three half-angle quaternions.
static vec4s from_euler(Ga *ga, vec3s degrees) {
    vec3s half = glms_vec3_scale(degrees, GLM_PIf / 360);
    float cy = cosf(half.x), sy = sinf(half.x), cp = cosf(half.y), sp = sinf(half.y);
    float cr = cosf(half.z), sr = sinf(half.z), order = ga_mutant(ga, "euler_order") ? -1 : 1;
    return ga_vec4(cy * sp * cr + order * sy * cp * sr, sy * cp * cr - order * cy * sp * sr,
                   cy * cp * sr - order * sy * sp * cr, cy * cp * cr + order * sy * sp * sr);
}

static vec4s slerp(Ga *ga, vec4s from, vec4s to, float t) {
    // q and -q are the same turn. The one nearer to `from` is the short way round.
    if (glms_vec4_dot(from, to) < 0 && !ga_mutant(ga, "long_way"))
        to = glms_vec4_negate(to);
    float angle = acosf(fminf(glms_vec4_dot(from, to), 1));
    if (angle < 1e-2f || ga_mutant(ga, "lerp")) // the arc is as good as its chord
        return glms_vec4_normalize(glms_vec4_lerp(from, to, t));
    return glms_vec4_muladds(to, sinf(t * angle) / sinf(angle),
                             glms_vec4_scale(from, sinf((1 - t) * angle) / sinf(angle)));
}

static mat4s turn_at(Ga *ga, const Bone *bone, float time) {
    float looped = time - KEYS * floorf(time / KEYS), t = looped - floorf(looped);
    vec3s from = bone->keys[(int)looped % KEYS], to = bone->keys[((int)looped + 1) % KEYS];
    vec4s q = ga_param_is(ga, "blend", "euler")
                  ? from_euler(ga, glms_vec3_lerp(from, to, t))
                  : slerp(ga, from_euler(ga, from), from_euler(ga, to), t);
    return glms_quat_mat4(glms_quat_init(q.x, q.y, q.z, q.w));
}

static void pose(Ga *ga, Skinning *s, float time) {
    mat4s world[BONES];
    for (int i = 0; i < BONES; i++) {
        const Bone *bone = &skeleton[i];
        bool root = bone->parent < 0;
        vec3s offset =
            root ? bone->joint : glms_vec3_sub(bone->joint, skeleton[bone->parent].joint);
        mat4s local = glms_mat4_mul(glms_translate_make(offset), turn_at(ga, bone, time));
        world[i] = root ? local : glms_mat4_mul(world[bone->parent], local);
        s->palette[i] = ga_mutant(ga, "no_inverse_bind")
                            ? world[i]
                            : glms_translate(world[i], glms_vec3_negate(bone->joint));
    }
}

void skinning_submit(Ga *ga) {
    const Skinning *s = ga_state(ga);
    ga_uniform_camera(ga, &s->stage.camera);
    glUniformMatrix4fv(ga_uniform(ga, "palette"), BONES, false, s->palette[0].raw[0]);
    ga_uniform_vec3(ga, "color", s->figure.color);
    ga_mesh_draw(ga, s->figure.mesh);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Skinning *s = ga_state(ga);
    bool skinned = ga_param_bool(ga, "skinned");
    ga_draw_stage(ga, &s->stage, NULL, (GaObject[]){s->pot, s->figure}, skinned ? 1 : 2);
    if (!skinned)
        return;
    pose(ga, s, frame->time);
    ga_pass(ga, (GaPass){"skin", .keep = true, .depth_test = true, .cull = true});
    ga_use(ga, s->program);
    skinning_submit(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A bone hierarchy with key frames and slerp, skinned in the vertex shader",
    .params =
        (const GaParam[]){
            {"blend", GA_CHOICE, "Interpolate quaternions, or the Euler angles themselves",
             .choices = "slerp euler"},
            {"segments", GA_INT, "Quads round and along each limb", .value = 24, .min = 8,
             .max = 512},
            {"skinned", GA_BOOL, "Off: the plain mesh, with no bones", .value = true},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"no_inverse_bind", "Bone matrices are applied without the inverse of the bind pose"},
            {"long_way", "Slerp does not pick the nearer of q and -q"},
            {"lerp", "Quaternions are blended along the chord, at an uneven speed"},
            {"euler_order", "The three Euler turns are made in the opposite order"},
            {0},
        },
    .invariants = skinning_invariants,
    .state_size = sizeof(Skinning),
    .setup = setup,
    .draw = draw,
};
