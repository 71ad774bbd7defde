// One GL call in normalised form. All aliases and direct-state-access forms of a command share an
// operation and an argument struct; generator/rules.py holds the classification.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gl_commands.h"

// Each comment names the member of GlCall that holds the arguments. An operation without one has
// them in GlCall.arguments.
typedef enum {
    OPERATION_DRAW,          // draw. glBegin() to glEnd() is one call
    OPERATION_VERTEX,        // glVertex*() and its relatives
    OPERATION_END_PRIMITIVE, // glEnd(), which only observers of recorded calls see
    OPERATION_DISPLAY_LIST,  // glNewList() and glEndList()
    OPERATION_DISPATCH,      // dispatch
    OPERATION_CLEAR,         // clear
    OPERATION_BLIT,          // blit
    OPERATION_MIPMAP,        // transfer
    OPERATION_UPLOAD,        // transfer
    OPERATION_READBACK,      // transfer
    OPERATION_COPY,          // transfer
    OPERATION_FILL_BUFFER,   // transfer
    OPERATION_MAP,           // transfer
    OPERATION_FLUSH_MAPPING, // transfer
    OPERATION_UNMAP,         // transfer

    OPERATION_UNIFORM,        // uniform
    OPERATION_GET_UNIFORM,    // uniform: only `program` and `location`
    OPERATION_USE_PROGRAM,    // program
    OPERATION_DELETE_PROGRAM, // program
    OPERATION_SHADER_SOURCE,  // shader
    OPERATION_COMPILE,        // shader
    OPERATION_DELETE_SHADER,  // shader
    OPERATION_LINK,           // link

    OPERATION_BEGIN_QUERY,        // query
    OPERATION_END_QUERY,          // query
    OPERATION_CONDITIONAL_RENDER, // condition
    OPERATION_BEGIN_FEEDBACK,     // begins or resumes transform feedback
    OPERATION_END_FEEDBACK,       // ends or pauses it
    OPERATION_PUSH_DEBUG_GROUP,   // debug_group
    OPERATION_POP_DEBUG_GROUP,

    OPERATION_ENABLE, // enable
    OPERATION_VIEWPORT,
    OPERATION_SCISSOR,
    OPERATION_COLOR_MASK,
    OPERATION_CULL_FACE,
    OPERATION_ATTRIBUTE_STACK,    // glPushAttrib() and glPopAttrib()
    OPERATION_BIND_FRAMEBUFFER,   // binding
    OPERATION_FRAMEBUFFER_STATE,  // attachments, parameters, draw and read buffers
    OPERATION_FRAMEBUFFER_ACCESS, // queries, invalidates or deletes a framebuffer
    OPERATION_MATRIX,             // the fixed-function matrix stacks
    OPERATION_STATE,              // any other binding or pipeline state

    OPERATION_GET_STATE, // get_state
    OPERATION_GET_ERROR,
    OPERATION_FINISH,
    OPERATION_OTHER,
    OPERATION_COUNT,
} Operation;

typedef uint64_t OperationSet;

// OPERATION_BIT(DRAW) | OPERATION_BIT(CLEAR) is an OperationSet.
#define OPERATION_BIT(name) ((OperationSet)1 << OPERATION_##name)

typedef enum {
    DRAW_DIRECT,
    DRAW_MULTI,    // `draw_count` draws, described by the four arrays
    DRAW_INDIRECT, // `draw_count` commands at `indirect`
    DRAW_FEEDBACK,
    DRAW_IMMEDIATE,    // glBegin()
    DRAW_DISPLAY_LIST, // glCallList(), which may also change state
    DRAW_GENERATED,    // glRect*() and glEvalMesh*()
    DRAW_PIXELS,       // glDrawPixels(), glCopyPixels(), glBitmap() and glAccum()
} DrawSource;

// A field for which the command has no parameter is 0, and changing it has no effect. The
// exceptions are `instance_count` and `draw_count`, which are 1, and `mode`, GL_TRIANGLES.
typedef struct {
    DrawSource source;
    bool indexed;
    GLenum mode, index_type;
    GLint first, base_vertex;
    GLsizei count, instance_count, draw_count, stride;
    GLuint base_instance, min_index, max_index, feedback_object, stream;
    const void *indices, *indirect;
    GLintptr draw_count_offset; // in the parameter buffer; `draw_count` is then the maximum
    const GLint *firsts, *base_vertices;
    const GLsizei *counts;
    const void *const *index_arrays;
} DrawArguments;

typedef struct {
    bool indirect;
    GLuint group_counts[3];
    GLintptr indirect_offset;
} DispatchArguments;

typedef enum { OBJECT_BUFFER, OBJECT_TEXTURE, OBJECT_FRAMEBUFFER } ObjectType;

typedef struct {
    ObjectType object_type;
    bool named; // clears `name` instead of the bound draw framebuffer
    GLuint name;
    GLbitfield mask; // of glClear()
    GLenum buffer;   // of glClearBuffer*(), with `index`
    GLint index;
} ClearArguments;

typedef struct {
    bool named; // uses the two names instead of the bound framebuffers
    GLuint read_framebuffer, draw_framebuffer;
    GLint source[4], destination[4]; // x0, y0, x1, y1
    GLbitfield mask;
    GLenum filter;
} BlitArguments;

typedef enum {
    ADDRESS_BY_BINDING,      // `target`
    ADDRESS_BY_NAME,         // `name`
    ADDRESS_BY_TEXTURE_UNIT, // `target` on `texture_unit`
} Addressing;

// For a copy, the fields without "source" describe the destination.
typedef struct {
    ObjectType object_type;
    Addressing addressing;
    bool allocates; // also defines the object's storage
    bool compressed;
    bool whole_object; // the command has no size or extent
    GLenum target, texture_unit, source_target;
    GLuint name, source_name;
    GLint level, x, y, z, source_level, source_x, source_y, source_z;
    GLsizei width, height, depth; // a missing height or depth is 1
    int dimension_count;          // of a command whose name ends in 1D, 2D or 3D
    GLenum internal_format, format, type;
    GLbitfield access; // of a mapping: an enum if `whole_object`, else GL_MAP_*_BIT
    GLintptr offset, source_offset;
    GLsizeiptr size; // in bytes, of a buffer range or compressed data
    void *data;      // read-only except in a readback
} TransferArguments;

typedef struct {
    bool named; // sets a uniform of `program` instead of the current program
    GLboolean transpose;
    GLuint program;
    GLint location;
    GLsizei count;
    GLenum scalar_type;
    int column_count, row_count;
    const void *values; // NULL if the command takes its components by value
    union {
        GLfloat floats[4];
        GLdouble doubles[4];
        GLint ints[4];
        GLuint uints[4];
        GLint64 int64s[4];
        GLuint64 uint64s[4];
    } components;
} UniformArguments;

typedef enum {
    LINK_FROM_SHADERS,
    LINK_FROM_BINARY,
    LINK_FROM_STRINGS, // glCreateShaderProgramv(): the program is the call's result
    LINK_FROM_STRING,  // glCreateShaderProgramEXT(), likewise
} LinkSource;

typedef struct {
    LinkSource source;
    GLuint program;
    GLenum stage;
    GLsizei string_count;
    const char *const *strings;
    const char *string;
} LinkArguments;

typedef struct {
    GLenum target;
    GLuint index, name;
} QueryArguments;

typedef struct {
    GLenum capability;
    GLuint index;
    bool indexed, enabled; // read-only
} EnableArguments;

// glGet*v(), glIsEnabled() and glGetQueryiv().
typedef struct {
    GLenum name;
    GLenum query_target; // 0 except for glGetQueryiv()
    GLuint index;
    bool indexed;
    GLenum value_type; // GL_NONE for glIsEnabled(), which returns its value
    void *values;
} GetStateArguments;

typedef union {
    GLint64 integer;
    GLfloat float_value;
    GLdouble double_value;
    void *pointer;
} GlValue;

enum { MAX_CALL_ARGUMENTS = 16 };

typedef struct {
    // An observer may substitute a core command of the same operation, such as glDrawArrays() for
    // an indirect draw, if it fills in that command's fields.
    GlCommand command;
    Operation operation;
    bool dropped;  // by an observer, so that the driver did not get it
    bool recorded; // made between glBegin() and glEnd(), or compiled into a display list
    union {
        DrawArguments draw;
        DispatchArguments dispatch;
        ClearArguments clear;
        BlitArguments blit;
        TransferArguments transfer;
        UniformArguments uniform;
        LinkArguments link;
        QueryArguments query;
        EnableArguments enable;
        GetStateArguments get_state;
        struct {
            GLuint name;
        } program, shader;
        struct {
            GLenum target;
            GLuint name;
        } binding;
        struct {
            GLuint query; // 0 for glEndConditionalRender()
            GLenum mode;
        } condition;
        struct {
            GLsizei length;
            const char *message;
        } debug_group;
    };
    GlValue arguments[MAX_CALL_ARGUMENTS]; // by position: only parameters that have no field above
    GlValue result;                        // 0 until the driver or an observer sets it
} GlCall;

// "glDrawArraysInstancedARB", as the workload spelled it.
const char *call_get_name(const GlCall *call);

// Makes an additional call that no observer sees. Not for DRAW_IMMEDIATE, whose vertices follow.
void call_invoke_driver(GlCall call);

// Converts and stores the answer to an OPERATION_GET_STATE call. The observer then drops the call.
void call_answer_query(GlCall *call, const GLint *values, int value_count);
