// One run of one script: its GL objects, the state that commands share, and its verdict.
#pragma once

#include "image/image.h"
#include "instrument/reflection.h"
#include "records/case_result.h"
#include "shader_test/context_pool.h"
#include "shader_test/script.h"
#include "shader_test/variants.h"

enum { ATTRIBUTE_VERTEX, ATTRIBUTE_TEXCOORD };
enum { SHADER_STAGE_COUNT = 6, SHADER_STAGE_VERTEX = 0 };

typedef enum {
    OBJECT_BUFFER,
    OBJECT_TEXTURE,
    OBJECT_FRAMEBUFFER,
    OBJECT_RENDERBUFFER,
    OBJECT_VERTEX_ARRAY,
    OBJECT_PIPELINE,
    OBJECT_PROGRAM,
} ObjectKind;

typedef struct {
    int width, height;
} Extent;

typedef struct {
    GLuint name;
    Extent size;
} Texture;

typedef struct {
    GLuint name;
    int size;
} Buffer;

typedef struct {
    const Script *script;
    const ContextInfo *context_info;
    CaseResult *result;
    int line;         // where a failure is reported
    const Step *step; // NULL before the first
    bool dirty;       // the context cannot be reused for another test
    GLenum earlier_error;
    GArray *objects;

    GLuint window;
    Extent draw_size, read_size; // of the framebuffers that are bound
    GLbitfield clear_bits;
    float tolerance[4];

    bool linked, link_error_expected;
    char *link_log;
    GLuint program; // the one that uniforms and queries address; 0 with assembly programs
    GLuint pipeline;
    GLuint stage_programs[SHADER_STAGE_COUNT];
    GArray *subroutines[SHADER_STAGE_COUNT]; // by uniform location
    GArray *uniform_buffers;                 // by block
    ResourceList uniforms; // of `reflected_program`, listed when a block member is first set
    GLuint reflected_program;
    int block_offset; // from "ubo array index"

    GLuint vertex_array, rect_array, rect_buffer, list;
    int used_unit_count;
    Texture textures[SCRIPT_MAX_UNITS];
    Buffer storage[SCRIPT_MAX_UNITS], counters[SCRIPT_MAX_UNITS];
} TestRun;

// A handler returns true if the test continues. Otherwise it has set the status.
#define COMMAND(pattern, handler, variant, effect) bool do_##handler(TestRun *, const Step *);
#include "shader_test/commands.def" // NOLINT(readability-redundant-declaration)
#undef COMMAND

// test_run.c

// Binds a black window of the script's size.
bool test_run_begin(TestRun *run);

// Deletes the run's objects, and undoes what CLEAN commands do.
void test_run_end(TestRun *run);

// A new object, which lives until test_run_end().
GLuint test_run_create_object(TestRun *run, ObjectKind kind);

// Each sets the status and returns false. A failure's message is prefixed with the file and line.
// The text of a skip names what the driver lacks.
bool test_run_fail(TestRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool test_run_skip(TestRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Adds a warning to a test that may still pass.
void test_run_warn(TestRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

// In this format a GL error fails only a command that reads a result or creates a target. The first
// of the others is kept, to help explain a failure.
void test_run_drain_errors(TestRun *run);
bool test_run_check_gl_error(TestRun *run);

// Fails unless `observed` and `expected` satisfy `comparison`.
bool test_run_compare(TestRun *run, long double observed, Comparison comparison,
                      long double expected);

// For a function that a driver may lack even though the file does not require it.
#define REQUIRE_FUNCTION(run, function) (glad_##function || test_run_skip(run, #function))

// programs.c

// Compiles and links. A failed link is no failure yet, since the script may expect it.
bool programs_build(TestRun *run);

// Fails with the linker's log unless the link succeeded.
bool programs_check_linked(TestRun *run);

// The stages in the order of the pipeline, and the index of one among them or -1.
GLenum programs_get_stage(int index);
int programs_find_stage_index(GLenum stage);

// uniforms.c

void uniforms_create_buffers(TestRun *run);
void uniforms_select_subroutines(const TestRun *run);

// draws.c

bool draws_load_vertices(TestRun *run);

// textures.c

// NULL, with the test failed, if no command has created one on `unit`.
const Texture *textures_require(TestRun *run, int unit);

// probes.c

// What the read framebuffer holds, or NULL if that is no colour image.
Image *probes_read_image(TestRun *run);
