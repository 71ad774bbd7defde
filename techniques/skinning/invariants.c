// Skinning again, with neither quaternions nor a palette. A turn is a matrix, the way between two
// turns is an angle about an axis, and a vertex is turned about each joint from its bone to the
// root.
#include "skinning.h"

static mat4s from_angles(vec3s degrees) {
    return ga_place((GaPlacement){.yaw = degrees.x, .pitch = degrees.y, .roll = degrees.z});
}

static mat4s turn_of(Ga *ga, const Bone *bone) {
    double time = fmod(fmod(ga_frame(ga)->time, KEYS) + KEYS, KEYS);
    float t = (float)fmod(time, 1);
    vec3s from = bone->keys[(int)time], to = bone->keys[((int)time + 1) % KEYS];
    if (ga_param_is(ga, "blend", "euler"))
        return from_angles(glms_vec3_lerp(from, to, t));
    // The skew part of a rotation is its axis times 2 sin(angle); its trace is 1 + 2 cos(angle).
    mat4s r = glms_mat4_mul(glms_mat4_transpose(from_angles(from)), from_angles(to));
    vec3s axis = ga_vec3(r.m12 - r.m21, r.m20 - r.m02, r.m01 - r.m10);
    return glms_rotate(from_angles(from), t * atan2f(glms_vec3_norm(axis), glms_mat4_trace3(r) - 1),
                       axis);
}

static GaVertex skin_vertex(GaVertex rest, const Skin *skin, const mat4s *turns) {
    GaVertex sum = {0};
    for (int i = 0; i < INFLUENCES; i++) {
        vec3s position = rest.position, normal = rest.normal;
        for (int bone = (int)skin->bones[i]; bone >= 0; bone = skeleton[bone].parent) {
            vec3s joint = skeleton[bone].joint;
            position = glms_vec3_add(
                joint, glms_mat4_mulv3(turns[bone], glms_vec3_sub(position, joint), 0));
            normal = glms_mat4_mulv3(turns[bone], normal, 0);
        }
        sum.position = glms_vec3_muladds(position, skin->weights[i], sum.position);
        sum.normal = glms_vec3_muladds(normal, skin->weights[i], sum.normal);
    }
    sum.normal = glms_vec3_normalize(sum.normal);
    return sum;
}

static void equals_cpu(Ga *ga) {
    const Skinning *s = ga_state(ga);
    const GaMesh *rest = s->figure.mesh;
    GaObject posed[] = {s->figure, s->pot};
    if (!ga_param_bool(ga, "skinned")) {
        ga_expect_staged(ga, &s->stage, posed, 2, 0);
        return;
    }
    mat4s turns[BONES];
    for (int i = 0; i < BONES; i++)
        turns[i] = turn_of(ga, &skeleton[i]);
    GaMesh *cpu = posed[0].mesh = ga_mesh(ga, rest->vertex_count, 0);
    cpu->indices = rest->indices;
    cpu->index_count = rest->index_count;
    for (int i = 0; i < rest->vertex_count; i++)
        cpu->vertices[i] = skin_vertex(rest->vertices[i], &s->skins[i], turns);

    ga_expect_same_triangles(ga, ga_capture_mesh(ga, s->program, skinning_submit), cpu);
    ga_expect_staged(ga, &s->stage, posed, 2, 0);
}

static void bind_pose_is_plain(Ga *ga) {
    if (ga_frame(ga)->time != 0 || !ga_param_bool(ga, "skinned"))
        return;
    // The weights sum to one only to the last bit, which can move an edge or a colour by a step.
    ga_expect_same(ga, "the bind pose and the plain mesh", ga_picture(ga),
                   ga_picture(ga_variant(ga, "skinned=false")),
                   (GaTolerance){.levels = 1, .loose_edges = true});
}

const GaInvariant skinning_invariants[] = {
    {"equals_cpu", equals_cpu, "The vertices and the picture are those of skinning on the CPU"},
    {"bind_pose_is_plain", bind_pose_is_plain, "In the bind pose the mesh is as it was modelled"},
    {0},
};
