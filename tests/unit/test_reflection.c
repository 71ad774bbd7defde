// Program reflection on a real driver, with and without program interface queries.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gl_fixture.h"
#include "instrument/capabilities.h"
#include "instrument/reflection.h"

#define VERTEX_BODY                                                                                \
    "layout(location = 2) in vec3 position; uniform mat2x3 matrix;"                                \
    "layout(std140, row_major) uniform Block { float first; mat4 second; vec2 third[3]; };"        \
    "void main() { gl_Position = second * vec4(position + matrix * third[2], first + "             \
    "float(gl_VertexID)); }"
#define FRAGMENT_BODY                                                                              \
    "precision highp float; uniform highp samplerCubeShadow shadow; uniform uint counts[3];"       \
    "layout(location = 0) out highp uvec2 identifier; layout(location = 1) out vec4 colors[2];"    \
    "void assign(out vec4 result) { result = vec4(texture(shadow, vec4(1))); }"                    \
    "void main() { identifier = uvec2(counts[2]); assign(colors[0]); assign(colors[1]); }"

static bool is_legacy_driver;

static void check_uniforms(GLuint program) {
    ResourceList uniforms = reflection_list_resources(program, RESOURCE_UNIFORM);
    assert_int_equal(uniforms.count, 6);
    const Resource *shadow = reflection_find_resource(&uniforms, "shadow");
    assert_true(shadow->type.texture_target == GL_TEXTURE_CUBE_MAP && shadow->type.is_shadow);
    assert_int_equal(shadow->stages,
                     is_legacy_driver ? GL_ALL_SHADER_BITS : GL_FRAGMENT_SHADER_BIT);
    const Resource *second = reflection_find_resource(&uniforms, "second");
    assert_true(second->location == -1 && second->block_index == 0 && second->is_row_major);
    assert_true(second->offset == 16 && second->matrix_stride == 16);
    const Resource *third = reflection_find_resource(&uniforms, "third");
    assert_true(third->is_array && third->element_count == 3 && third->array_stride == 16);

    glUseProgram(program);
    const Resource *matrix = reflection_find_resource(&uniforms, "matrix");
    assert_string_equal(matrix->type.name, "mat2x3");
    const UniformValue matrix_value = {.floats = {1, 2, 3, 4, 5, 6}};
    uniform_write_value(matrix->location, &matrix->type, &matrix_value);
    assert_memory_equal(uniform_read_value(program, matrix->location, &matrix->type).floats,
                        matrix_value.floats, sizeof matrix_value.floats);
    const Resource *counts = reflection_find_resource(&uniforms, "counts");
    uniform_submit_value(reflection_get_element_location(program, counts, 2), &counts->type,
                         &(UniformValue){.uints = {4000000000u}});
    GLuint count = 0;
    glGetUniformuiv(program, glGetUniformLocation(program, "counts[2]"), &count);
    assert_int_equal(count, 4000000000u);
    reflection_free_list(&uniforms);
}

static void check_program(ContextApi api, const char *vertex_text, const char *fragment_text) {
    TestContext context = create_context(api, NULL);
    assert_int_equal(gl_get_capabilities()->program_interface_query, !is_legacy_driver);
    GLuint program = link_program(vertex_text, fragment_text);
    check_uniforms(program);

    glUniformBlockBinding(program, 0, 5);
    ResourceList blocks = reflection_list_resources(program, RESOURCE_UNIFORM_BLOCK);
    const Resource *block = reflection_find_resource(&blocks, "Block");
    assert_true(blocks.count == 1 && block->binding == 5 && block->data_size == 128);
    reflection_free_list(&blocks);

    ResourceList inputs = reflection_list_resources(program, RESOURCE_INPUT);
    const Resource *position = reflection_find_resource(&inputs, "position");
    assert_true(inputs.count == 1 && position->location == 2 && position->type.row_count == 3);
    reflection_free_list(&inputs);

    ResourceList outputs = reflection_list_resources(program, RESOURCE_OUTPUT);
    assert_int_equal(outputs.count, 2);
    const Resource *identifier = reflection_find_resource(&outputs, "identifier");
    assert_true(identifier->type.id == GL_UNSIGNED_INT_VEC2 && !identifier->is_array);
    const Resource *colors = reflection_find_resource(&outputs, "colors");
    assert_true(colors->location == 1 && colors->is_array && colors->element_count == 2);
    reflection_free_list(&outputs);

    assert_int_equal(reflection_list_resources(program, RESOURCE_STORAGE_BLOCK).count, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&context);
}

static void test_desktop_program(void **state) {
    (void)state;
    check_program(API_CORE, "#version 330\n" VERTEX_BODY, "#version 330\n" FRAGMENT_BODY);
}

static void test_es_program(void **state) {
    (void)state;
    check_program(API_ES, "#version 300 es\n" VERTEX_BODY, "#version 300 es\n" FRAGMENT_BODY);
}

// Mesa reads its overrides once in a process, so a child runs the tests on GL 3.3 and ES 3.0.
int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_desktop_program),
                                       cmocka_unit_test(test_es_program)};
    pid_t child = fork();
    int child_status = 0;
    is_legacy_driver = child == 0;
    if (is_legacy_driver) {
        setenv("MESA_GL_VERSION_OVERRIDE", "3.3COMPAT", true);
        setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", true);
        setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_program_interface_query", true);
    } else if (waitpid(child, &child_status, 0) != child) {
        return EXIT_FAILURE;
    }
    return cmocka_run_group_tests(tests, start_driver, NULL) || child_status != 0;
}
