#include "instrument/fast_forward/command_roles.h"

#include <fnmatch.h>
#include <stdatomic.h>

#include "instrument/memory.h"

// The first row whose operation and pattern match gives the role, and a command that matches none
// is unsafe. A pattern is for fnmatch(), and sees the name without "gl" but with its vendor suffix.
static const struct {
    Operation operation;
    CommandRole role;
    const char *pattern;
} rules[] = {
    {OPERATION_DRAW, ROLE_READ_ANY_IMAGE, "@(Accum|CopyPixels)*"},
    {OPERATION_DRAW, ROLE_DRAW, "*@(Instanced|Indirect|Feedback|BaseVertex|Pixels)*"},
    {OPERATION_DRAW, ROLE_LISTABLE_DRAW, "*"},
    {OPERATION_VERTEX, ROLE_VERTEX, "Vertex[234]*"},
    {OPERATION_VERTEX, ROLE_HARMLESS, "*"},
    {OPERATION_END_PRIMITIVE, ROLE_END_PRIMITIVE, "*"},
    {OPERATION_DISPLAY_LIST, ROLE_DISPLAY_LIST, "*"},
    {OPERATION_CLEAR, ROLE_TEXTURE_UPLOAD, "ClearTex*"},
    {OPERATION_CLEAR, ROLE_CLEAR, "*"},
    {OPERATION_BLIT, ROLE_READ_ANY_IMAGE, "BlitNamed*"},
    {OPERATION_BLIT, ROLE_BLIT, "*"},
    {OPERATION_MIPMAP, ROLE_READ_OBJECT, "*"},
    {OPERATION_UPLOAD, ROLE_HARMLESS, "*Buffer*"},
    {OPERATION_UPLOAD, ROLE_TEXTURE_UPLOAD, "*"},
    {OPERATION_READBACK, ROLE_HARMLESS, "*Buffer*"},
    {OPERATION_READBACK, ROLE_READ_FRAMEBUFFER, "Read*"},
    {OPERATION_READBACK, ROLE_READ_OBJECT, "*"},
    {OPERATION_COPY, ROLE_HARMLESS, "*Buffer*"},
    {OPERATION_COPY, ROLE_READ_OBJECT, "CopyImageSubData*"},
    {OPERATION_COPY, ROLE_READ_FRAMEBUFFER, "*"},
    {OPERATION_LINK, ROLE_LINK, "*"},
    {OPERATION_BEGIN_QUERY, ROLE_QUERY, "*"},
    {OPERATION_END_QUERY, ROLE_QUERY, "*"},
    {OPERATION_BEGIN_FEEDBACK, ROLE_FEEDBACK, "*"},
    {OPERATION_END_FEEDBACK, ROLE_FEEDBACK, "*"},
    {OPERATION_ENABLE, ROLE_ENABLE, "*"},
    {OPERATION_ATTRIBUTE_STACK, ROLE_POP_ATTRIBUTES, "Pop*"},
    {OPERATION_ATTRIBUTE_STACK, ROLE_HARMLESS, "*"},
    {OPERATION_BIND_FRAMEBUFFER, ROLE_CHANGE_FRAMEBUFFER, "*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_UNSAFE, "*@(Indexed|Multisample|PixelLocal|ShadingRate)*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_ATTACH_TEXTURE_FACE, "*Texture[123]D*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_ATTACH_TEXTURE, "*Texture*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_ATTACH_RENDERBUFFER, "*Renderbuffer*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_SELECT_DRAW_BUFFER, "*DrawBuffer*"},
    {OPERATION_FRAMEBUFFER_STATE, ROLE_CHANGE_FRAMEBUFFER, "*"},
    {OPERATION_FRAMEBUFFER_ACCESS, ROLE_CHANGE_FRAMEBUFFER, "Delete*"},
    {OPERATION_FRAMEBUFFER_ACCESS, ROLE_HARMLESS, "*"},
    {OPERATION_STATE, ROLE_UNSAFE, "Bind@(ImageTexture|VertexShader)*"},
    {OPERATION_STATE, ROLE_BIND_INDEXED_BUFFER, "BindBuffer?(s)@(Base|Range|Offset)*"},
    {OPERATION_STATE, ROLE_TEXTURE_PARAMETER, "*Tex?(ture)Parameter*"},
    {OPERATION_STATE, ROLE_HARMLESS, "*"},

    {OPERATION_OTHER, ROLE_UNSAFE,
     "@(Get@(Image|Texture|TextureSampler)Handle|TexStorageMem|TextureStorageMem)*"},
    {OPERATION_OTHER, ROLE_QUERY, "@(@(Gen|Create|Delete)Queries|IsQuery|GetQuery|QueryCounter)*"},
    {OPERATION_OTHER, ROLE_DELETE_TEXTURES, "DeleteTextures*"},
    {OPERATION_OTHER, ROLE_DELETE_RENDERBUFFERS, "DeleteRenderbuffers*"},
    {OPERATION_OTHER, ROLE_RASTER_POSITION, "RasterPos*"},
    {OPERATION_OTHER, ROLE_RENDER_MODE, "RenderMode"},
    {OPERATION_OTHER, ROLE_ASSEMBLY_PROGRAM, "?(Named)ProgramString*"},
    // Objects, and queries of their state.
    {OPERATION_OTHER, ROLE_HARMLESS,
     "@(Gen|Create|Delete|Is|Get|Invalidate|Object|LabelObject|Debug|InsertEventMarker|Attach|"
     "Detach|Validate|BindAttribLocation|BindFragData|ProgramParameter|ProgramEnv|ProgramLocal|"
     "ActiveShaderProgram|ReleaseShaderCompiler|MaxShaderCompilerThreads|NamedString|"
     "TransformFeedback|AreTexturesResident|PrioritizeTextures)*"},
    // Storage with undefined contents, or none.
    {OPERATION_OTHER, ROLE_HARMLESS,
     "@(?(Named)RenderbufferStorage|Tex?(ture)@(Storage[123]|Buffer)|TexImage[23]DMultisample)*"},
    {OPERATION_OTHER, ROLE_HARMLESS,
     "@(Flush|FenceSync|?(Client)WaitSync|@(Memory|Texture|Blend)Barrier|?(Unl|L)ockArrays)*"},
    // Current vertex attributes.
    {OPERATION_OTHER, ROLE_HARMLESS,
     "@(?(Secondary)Color[34P]|Normal[3P]|?(Multi)TexCoord|FogCoord|EdgeFlag|Index|VertexAttrib|"
     "WindowPos)*"},
    // Other state.
    {OPERATION_OTHER, ROLE_HARMLESS,
     "@(Hint|ClampColor|ListBase|Map[12]|MapGrid|Pixel@(Map|Transfer|Zoom)|@(Push|Pop)ClientAttrib|"
     "@(Init|Load|Push|Pop)Name|PassThrough|@(Select|Feedback)Buffer|ActiveStencilFace|"
     "PrimitiveBoundingBox)*"},
};

#define HARMLESS_OPERATIONS                                                                        \
    (OPERATION_BIT(FILL_BUFFER) | OPERATION_BIT(MAP) | OPERATION_BIT(FLUSH_MAPPING) |              \
     OPERATION_BIT(UNMAP) | OPERATION_BIT(UNIFORM) | OPERATION_BIT(GET_UNIFORM) |                  \
     OPERATION_BIT(USE_PROGRAM) | OPERATION_BIT(DELETE_PROGRAM) | OPERATION_BIT(SHADER_SOURCE) |   \
     OPERATION_BIT(COMPILE) | OPERATION_BIT(DELETE_SHADER) | OPERATION_BIT(PUSH_DEBUG_GROUP) |     \
     OPERATION_BIT(POP_DEBUG_GROUP) | OPERATION_BIT(VIEWPORT) | OPERATION_BIT(SCISSOR) |           \
     OPERATION_BIT(COLOR_MASK) | OPERATION_BIT(CULL_FACE) | OPERATION_BIT(MATRIX) |                \
     OPERATION_BIT(GET_STATE) | OPERATION_BIT(GET_ERROR) | OPERATION_BIT(FINISH))

const OperationSet command_roles_observed_operations = ~HARMLESS_OPERATIONS;

static CommandRole match_rules(const GlCall *call) {
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++)
        if (rules[i].operation == call->operation &&
            fnmatch(rules[i].pattern, call_get_name(call) + 2, FNM_EXTMATCH) == 0)
            return rules[i].role;
    return ROLE_UNSAFE;
}

CommandRole command_roles_find(const GlCall *call) {
    static _Atomic(uint8_t) roles[GL_COMMAND_COUNT];
    if (!roles[call->command])
        roles[call->command] = (uint8_t)match_rules(call);
    return roles[call->command];
}
