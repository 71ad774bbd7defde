#include "workload/plugin/float4.h"
#include "workload/plugin/internal.h"

GaCamera ga_camera(Ga *ga, GaCameraDesc desc) {
    GaCamera camera = {.eye = desc.eye,
                       .width = desc.width ? desc.width : ga->width,
                       .height = desc.height ? desc.height : ga->height};
    float aspect = (float)camera.width / (float)camera.height, half_height = desc.ortho_height / 2;
    float near = desc.near != 0 ? desc.near : 0.1f, far = desc.far != 0 ? desc.far : 100;
    camera.view = glms_lookat(desc.eye, desc.target, glms_vec3_eq(desc.up, 0) ? GLMS_YUP : desc.up);
    camera.projection = half_height != 0 ? glms_ortho(-half_height * aspect, half_height * aspect,
                                                      -half_height, half_height, near, far)
                                         : glms_perspective(glm_rad(desc.fov != 0 ? desc.fov : 45),
                                                            aspect, near, far);
    return camera;
}

void ga_uniform_camera(Ga *ga, const GaCamera *camera) {
    glUniformMatrix4fv(program_find_optional_uniform(ga, "view"), 1, false, camera->view.raw[0]);
    glUniformMatrix4fv(program_find_optional_uniform(ga, "projection"), 1, false,
                       camera->projection.raw[0]);
    GLint eye = program_find_optional_uniform(ga, "eye");
    if (eye >= 0)
        glUniform3fv(eye, 1, camera->eye.raw);
}

vec3s ga_project(const GaCamera *camera, vec3s point) {
    vec3s ndc = ga_transform(camera->projection, ga_transform(camera->view, point));
    return ga_vec3((ndc.x + 1) / 2 * camera->width, (ndc.y + 1) / 2 * camera->height,
                   (ndc.z + 1) / 2);
}

static inline Float4 apply_inverse_rotation(const mat4s *m, Float4 v) {
    return (Float4){m->m00, m->m10, m->m20} * v[0] + (Float4){m->m01, m->m11, m->m21} * v[1] +
           (Float4){m->m02, m->m12, m->m22} * v[2];
}

// Invariants cast a ray a pixel, so this inverts the two matrices analytically: the view is rigid,
// and the projection is a frustum or a box.
GaRay ga_camera_ray(const GaCamera *camera, float x, float y) {
    const mat4s *p = &camera->projection, *v = &camera->view;
    float ndc_x = 2 * x / camera->width - 1, ndc_y = 2 * y / camera->height - 1;
    Float4 origin, direction = {0, 0, -1};
    if (p->m23 != 0) {
        direction = (Float4){(ndc_x + p->m20) / p->m00, (ndc_y + p->m21) / p->m11, -1};
        origin = direction * (p->m32 / (p->m22 - 1));
    } else {
        origin =
            (Float4){(ndc_x - p->m30) / p->m00, (ndc_y - p->m31) / p->m11, (-1 - p->m32) / p->m22};
    }
    return (GaRay){float4_to_vec3(apply_inverse_rotation(v, origin - float4_from_xyz(v->raw[3]))),
                   float4_to_vec3(float4_normalize(apply_inverse_rotation(v, direction)))};
}
